// What only the tests need: a browser with a voice, two Python programs and the Python SDK.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { cached, run, say, which } from './shell.mjs';

const BROWSERS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const MAC_BROWSERS = ['Chromium', 'Google Chrome'].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`);
const FIREFOXES = ['firefox-esr', 'firefox'];
export const VOICE_PACKAGES = ['speech-dispatcher', 'espeak-ng'];
const PYTHON_PACKAGES = ['moto[server]==5.2.7', 'skills-ref==0.1.1'];
const PYTHON_SDK = 'mcp==2.4.1';

function installedChromium(): string | undefined {
  return process.env.UNSAY_CHROMIUM || (BROWSERS.map(which).find(Boolean) ?? MAC_BROWSERS.find(existsSync));
}

/** The browser's path. Throws with advice if there is none. */
export function findChromium(): string {
  const path = installedChromium();
  if (path) return path;
  throw new Error('The browser tests need Chromium or Chrome. Install one, or set UNSAY_CHROMIUM to its path.');
}

/** Firefox's path, if it is installed. Without it, its tests are skipped. */
export function findFirefox(): string | undefined {
  return process.env.UNSAY_FIREFOX || (FIREFOXES.map(which).find(Boolean) ?? undefined);
}

/** Installs Debian's Chromium, a voice for it, and Firefox, where they are missing and that needs no password. */
export async function ensureBrowser(): Promise<void> {
  const missing = [
    ...(installedChromium() ? [] : ['chromium']),
    ...(VOICE_PACKAGES.every(which) ? [] : VOICE_PACKAGES),
    ...(findFirefox() ? [] : ['firefox-esr']),
  ];
  if (missing.length > 0 && process.getuid?.() === 0 && which('apt-get')) {
    say(`installing ${missing.join(', ')} with apt`);
    const env = { DEBIAN_FRONTEND: 'noninteractive' };
    await run('apt-get', ['update', '-qq'], { env });
    await run('apt-get', ['install', '-qq', '--yes', '--no-install-recommends', ...missing], { env });
  }
  findChromium();
}

/** The `bin` folder of a cached virtual environment. */
async function virtualEnvironment(packages: string[]): Promise<string> {
  const name = packages.map((spec) => spec.replace(/\[.*?\]/, '').replace('==', '-')).join('-');
  const venv = await cached(`python-${name}`, async (folder) => {
    if (!which('python3')) throw new Error('Some tests need Python 3.11 or later. Install python3.');
    say(`installing ${packages.join(' and ')} into ${folder}`);
    await run('python3', ['-m', 'venv', folder]);
    await run(join(folder, 'bin/pip'), ['install', '--quiet', '--disable-pip-version-check', ...packages]);
  });
  return join(venv, 'bin');
}

/** The folder that holds `moto_server` and `agentskills`, the skill validator. */
export function pythonBin(): Promise<string> {
  return virtualEnvironment(PYTHON_PACKAGES);
}

/** A Python that has the official MCP SDK. */
export async function pythonWithSdk(): Promise<string> {
  return join(await virtualEnvironment([PYTHON_SDK]), 'python');
}
