// Compiles the Worker: Rust to Wasm, then its JavaScript bindings, then one bundle with src/worker/src/entry.js.
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build as bundle } from 'esbuild';
import { bindingsTool, withCompiledDependencies } from './cargo.ts';
import { withProgress } from './progress.ts';
import { output, ROOT, run, say } from './shell.mjs';
import { WASM_TARGET } from './toolchain.mjs';

const WASM = 'index_bg.wasm';
export const WORKER_FILES = ['index.js', WASM];

/** Of Cargo.toml. */
export type Profile = 'release' | 'quick';

const THE_WORKER = ['--locked', '--package', 'unsay-worker', '--target', WASM_TARGET];

/** What cargo prints when it has finished a part of a package. */
interface Message {
  reason: string;
  package_id?: string;
  target?: { kind: string[] };
}

function countPackages(): number {
  const tree = output('cargo', ['tree', ...THE_WORKER, '--edges', 'no-dev', '--prefix', 'none']);
  return new Set(tree.match(/^\S+ v\S+/gm)).size;
}

/** Gives the path of the Wasm. Cargo prints only warnings and errors. */
async function compile(profile: Profile): Promise<string> {
  await run('cargo', ['fetch', '--quiet', '--locked', '--target', WASM_TARGET]);
  const total = countPackages();
  const done = new Set<string | undefined>();
  const onLine = (line: string): void => {
    const message = JSON.parse(line) as Message;
    const isBuildScript = message.target?.kind.includes('custom-build');
    if (message.reason === 'compiler-artifact' && !isBuildScript) done.add(message.package_id);
  };
  const args = ['build', `--profile=${profile}`, '--quiet', '--message-format=json-render-diagnostics', ...THE_WORKER];
  await withProgress(
    () => `compiling the Worker: ${done.size} of ${total} crates. Unsay's own come last, and take longest`,
    () => withCompiledDependencies(profile, () => run('cargo', args, { onLine })),
  );
  return resolve(ROOT, process.env.CARGO_TARGET_DIR ?? 'target', WASM_TARGET, profile, 'unsay_worker.wasm');
}

/** Makes the Worker's two files in `folder` from a compiled `wasm`. */
export async function link(tool: string, wasm: string, folder: string): Promise<void> {
  const bindings = join(folder, 'bindings');
  await run(tool, [wasm, bindings]);
  const script = join(bindings, 'index.js');
  // In the runtime, a plain import of Wasm already gives the uninstantiated module.
  writeFileSync(script, readFileSync(script, 'utf8').replace('import source ', 'import '));
  await bundle({
    entryPoints: [join(ROOT, 'src/worker/src/entry.js')],
    outfile: join(folder, 'index.js'),
    alias: { bindings: script },
    inject: [join(ROOT, 'src/worker/src/microtask.js')],
    external: [`./${WASM}`, 'cloudflare:*'],
    bundle: true,
    format: 'esm',
    minify: true,
    logLevel: 'error',
  });
  renameSync(join(bindings, WASM), join(folder, WASM));
  rmSync(bindings, { recursive: true });
}

/** There is no wasm-opt: it takes minutes, and changes neither the gzipped size nor the speed. */
export async function makeWorker(folder: string, profile: Profile): Promise<void> {
  const [tool, wasm] = [bindingsTool(), compile(profile)];
  // Neither is left running when the other fails.
  await Promise.allSettled([tool, wasm]);
  await link(await tool, await wasm, folder);
  say(`the Wasm is ${Math.round(gzipSync(readFileSync(join(folder, WASM))).length / 1000)} kB gzipped`);
}
