// `npm test`: native tests, the same crates as Wasm, then the real Worker from outside.
// `npm test -- FILE...` runs only those black-box files.
import { availableParallelism } from 'node:os';
import { build } from './setup/build.ts';
import { ensureWasmBindgen, withCompiledDependencies } from './setup/cargo.ts';
import { ensureBrowser, pythonBin, pythonWithSdk } from './setup/extras.ts';
import { main, run, say } from './setup/shell.mjs';
import { WASM_TARGET } from './setup/toolchain.mjs';

async function rustTests(): Promise<void> {
  await ensureWasmBindgen();
  say('native tests');
  await run('cargo', ['test', '--locked', '--workspace', '--exclude', 'unsay-worker'], { stdout: 1 });
  say('Wasm tests');
  const env = { CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER: 'wasm-bindgen-test-runner' };
  await run('cargo', ['test', '--locked', '-p', 'care', '--target', WASM_TARGET, '--test', 'wasm'], { env, stdout: 1 });
}

async function blackBoxTests(files: string[]): Promise<void> {
  say('black-box tests');
  // Many files mostly wait, for an alarm or for an object to hibernate, so more run at once than there are cores.
  const concurrency = Math.min(availableParallelism() + 2, 8);
  // On Node 22 the time limit is for a whole file.
  const flags = ['--test', `--test-concurrency=${concurrency}`, '--test-timeout=900000', '--test-reporter=spec'];
  await run(process.execPath, [...flags, ...files], { env: { UNSAY_PREBUILT: '1' }, stdout: 1 });
}

await main(async () => {
  const chosen = process.argv.slice(2);
  await build();
  if (chosen.length > 0) return blackBoxTests(chosen);
  await withCompiledDependencies('debug', rustTests);
  await ensureBrowser();
  await pythonBin();
  await pythonWithSdk();
  await blackBoxTests(['tests/**/*.test.ts']);
});
