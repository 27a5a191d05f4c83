// Chromium for the tests and the screenshots, with a real voice where speech-dispatcher and eSpeak NG are installed.
// The voice plays into a pipe, so that a caller can hold it in mid-sentence and can tell sound from silence.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  closeSync,
  constants,
  cpSync,
  existsSync,
  mkdtempSync,
  openSync,
  readSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';
import { eventually } from '../../client/wait.ts';
import { findChromium, VOICE_PACKAGES } from '../setup/extras.ts';
import { which } from '../setup/shell.mjs';

/** Each new profile would load two pages for the address bar and a spare process, which doubles what it costs. */
const UNUSED = ['WebUIOmniboxPopup', 'WebUIOmniboxAimPopup', 'SpareRendererForSitePerProcess'];
/** Chromium reads only its last `--disable-features`, so that has to hold what Playwright's own would turn off. */
const IN_THE_WAY = [
  'AimEnabled',
  'AvoidCorsURLLoaderRestartOnRedirect',
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsFirstBalancedModeAutoEnable',
  'HttpsUpgrades',
  'LensOverlay',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PaintHolding',
  'PreconnectToSearch',
  'SuppressFullscreenFromUnfocusedView',
  'ThirdPartyStoragePartitioning',
];
const QUIET = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  `--disable-features=${[...UNUSED, ...IN_THE_WAY].join(',')}`,
];

export interface Voice {
  socket: string;
  /** While held, no more than a pipe's worth of audio is played: about a second and a half. */
  held: boolean;
  /** The loudest sample so far, from 0 to 1. */
  peak: number;
  close(): Promise<void>;
}

export const canSpeak = (): boolean => VOICE_PACKAGES.every((name) => which(name));

/** eSpeak NG offers 13,000 voices, which every page takes seconds to list. This copy of its data has English only. */
function keepOneVoice(folder: string): void {
  const data = execFileSync('espeak-ng', ['--version'], { encoding: 'utf8' }).split('Data at:')[1]?.trim() ?? '';
  for (const name of ['phondata', 'phonindex', 'phontab', 'intonations', 'en_dict', 'lang/gmw/en']) {
    cpSync(join(data, name), join(folder, 'espeak-ng-data', name));
  }
}

/**
 * Has eSpeak NG's own command write each line to `pipe`, without the 44 bytes of its WAV header. The usual module hands
 * its sound to a thread of speech-dispatcher, which before 0.12 can crash when a line is cancelled.
 */
function configure(folder: string, pipe: string): void {
  const module = join(folder, 'espeak.conf');
  writeFileSync(
    module,
    `GenericExecuteSynth "printf %s \\'$DATA\\' | espeak-ng -v en --stdin --stdout | tail -c +45 > ${pipe}"
GenericLanguage "en" "en" "utf-8"
AddVoice "en" "MALE1" "English"
`,
  );
  writeFileSync(
    join(folder, 'speechd.conf'),
    `AudioOutputMethod "alsa"
AudioALSADevice "null"
AddModule "espeak" "sd_generic" "${module}"
DefaultModule espeak
`,
  );
}

export async function startVoice(): Promise<Voice> {
  const folder = mkdtempSync(join(tmpdir(), 'unsay-voice-'));
  const [pipe, socket] = [join(folder, 'audio'), join(folder, 'socket')];
  execFileSync('mkfifo', [pipe]);
  const audio = openSync(pipe, constants.O_RDWR | constants.O_NONBLOCK);
  keepOneVoice(folder);
  configure(folder, pipe);
  const flags = ['--run-single', '--timeout=0', `--config-dir=${folder}`, `--log-dir=${folder}`];
  const daemon = spawn(
    'speech-dispatcher',
    [...flags, `--socket-path=${socket}`, `--pid-file=${join(folder, 'pid')}`],
    {
      stdio: 'ignore',
      detached: true,
      env: { ...process.env, ESPEAK_DATA_PATH: folder },
    },
  );
  const isRunning = (): boolean => daemon.exitCode === null && daemon.signalCode === null;
  // Its group includes the module. A line that is blocked on the pipe ends when the pipe closes.
  const kill = (): void => void (daemon.pid && isRunning() && process.kill(-daemon.pid, 'SIGKILL'));
  process.once('exit', kill);

  const samples = new Int16Array(32_768);
  const drain = setInterval(() => {
    if (voice.held) return;
    try {
      const read = samples.subarray(0, readSync(audio, samples) / 2);
      voice.peak = read.reduce((peak, sample) => Math.max(peak, Math.abs(sample) / 32_768), voice.peak);
    } catch {
      // An empty pipe answers EAGAIN.
    }
  }, 10);
  const voice: Voice = {
    socket,
    held: false,
    peak: 0,
    async close() {
      clearInterval(drain);
      process.off('exit', kill);
      const exited = isRunning() && once(daemon, 'exit');
      kill();
      await exited;
      rmSync(folder, { recursive: true, force: true });
      closeSync(audio);
    },
  };
  await eventually(() => existsSync(socket), { what: 'speech-dispatcher to listen' });
  return voice;
}

export function launch(voice?: Voice): Promise<Browser> {
  return chromium.launch({
    executablePath: findChromium(),
    args: voice ? [...QUIET, '--enable-speech-dispatcher'] : QUIET,
    env: voice && { ...process.env, SPEECHD_ADDRESS: `unix_socket:${voice.socket}` },
  });
}
