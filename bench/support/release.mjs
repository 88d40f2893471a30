/** A real build of version 0.1.0. RELEASE_DIR names one; otherwise it is built once from the repository's history. */

import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cached } from '../../test/support/servers/java.mjs';
import { Program } from '../../test/support/servers/program.mjs';

const COMMIT = 'ab0d6cc';

/** Answers the path of its command. */
export async function releasedMain() {
  const folder = process.env.RELEASE_DIR ?? cached(`downbeat-${COMMIT}`);
  const main = join(folder, 'dist/cli/main.js');
  if (existsSync(main)) return main;
  if (process.env.RELEASE_DIR) throw new Error(`RELEASE_DIR has no ${main}`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const cwd = fileURLToPath(new URL('../..', import.meta.url));
  await new Program('git', ['archive', `--output=${join(folder, 'source.tar')}`, COMMIT], { cwd }).succeeded();
  await new Program('tar', ['-xf', 'source.tar'], { cwd: folder }).succeeded();
  // Its SQLite binding needs an install script, which may have to compile it.
  const inFolder = { cwd: folder, env: { ...process.env, JOBS: 'max' } };
  await new Program('npm', ['ci', '--ignore-scripts'], inFolder).succeeded();
  await new Program('npm', ['rebuild', 'better-sqlite3'], inFolder).succeeded();
  await new Program(process.execPath, ['scripts/build.mjs'], { cwd: folder }).succeeded();
  return main;
}
