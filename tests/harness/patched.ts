// The real Worker with a prelude, to watch it, or to bring about what only a deploy or a damaged runtime would.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Server, ServerOptions } from '../../cli/local/server.ts';
import { packageRoot } from '../../cli/root.ts';
import { tempDir } from './cleanup.ts';
import { startServer } from './server.ts';

/** A copy of the build, whose Worker first runs `prelude`. The `epilogue` runs last, and has its exports as `built`. */
export function patchedBuild(prelude: string, epilogue = ''): string {
  const root = tempDir();
  for (const path of ['wrangler.toml', 'build/worker', 'build/public']) {
    cpSync(join(packageRoot(), path), join(root, path), { recursive: true });
  }
  const entry = join(root, 'build/worker/index.js');
  writeFileSync(
    entry,
    [prelude, readFileSync(entry, 'utf8'), "import * as built from './index.js';", epilogue].join('\n'),
  );
  return root;
}

export function startPatchedServer(prelude: string, options: Partial<ServerOptions> = {}): Promise<Server> {
  return startServer({ ...options, root: patchedBuild(prelude) });
}
