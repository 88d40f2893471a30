/** Conductor's published clients, installed on first use into a cache outside the repository. */

import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findProgram, Program } from './servers/program.mjs';

const CACHE = join(homedir(), '.cache/downbeat/clients');
const WORKER_EXAMPLE = fileURLToPath(new URL('../../examples/javascript-worker', import.meta.url));
const PYTHON_CLIENT = 'conductor-python==2.0.0';

export const INSTALL_PATIENCE = 600_000;

/** A folder is moved into place only when whole, so test files that run at once cannot see half of it. */
async function cached(name, install) {
  const folder = join(CACHE, name);
  if (existsSync(folder)) return folder;
  mkdirSync(CACHE, { recursive: true });
  const partial = mkdtempSync(join(CACHE, 'partial-'));
  try {
    await install(partial);
    renameSync(partial, folder);
  } catch (error) {
    rmSync(partial, { recursive: true, force: true });
    if (!existsSync(folder)) throw error;
  }
  return folder;
}

/** A folder with the `node_modules` of the worker example. */
export function javascriptClient() {
  const lock = createHash('sha256').update(readFileSync(join(WORKER_EXAMPLE, 'package-lock.json')));
  return cached(`javascript-${lock.digest('hex').slice(0, 12)}`, (cwd) => {
    for (const file of ['package.json', 'package-lock.json']) copyFileSync(join(WORKER_EXAMPLE, file), join(cwd, file));
    return new Program('npm', ['ci', '--prefix', cwd, '--no-audit', '--no-fund'], { cwd }).succeeded();
  });
}

/** Undefined unless there is a Python that the client runs on, and that can make a virtual environment. */
export const python = (() => {
  const path = findProgram('python3');
  const probe = 'import sys, venv, ensurepip; assert sys.version_info >= (3, 10); print(sys.implementation.cache_tag)';
  const found = path && spawnSync(path, ['-c', probe], { encoding: 'utf8' });
  return found?.status === 0 ? { path, tag: found.stdout.trim() } : undefined;
})();

/** The interpreter of a virtual environment that has the client. */
export async function pythonClient() {
  const folder = await cached(`${PYTHON_CLIENT.replace('==', '-')}-${python.tag}`, async (venv) => {
    await new Program(python.path, ['-m', 'venv', venv]).succeeded();
    await new Program(join(venv, 'bin/python'), ['-m', 'pip', 'install', '--quiet', PYTHON_CLIENT]).succeeded();
  });
  return join(folder, 'bin/python');
}

/** Both ways to run a server: its settings, and the environment from which every client reads its credentials. */
export const ACCESS = [
  { title: 'without credentials', settings: {}, environment: {} },
  {
    title: 'with credentials',
    settings: { 'downbeat.auth.key-id': 'tester', 'downbeat.auth.key-secret': 'a secret for the test' },
    environment: { CONDUCTOR_AUTH_KEY: 'tester', CONDUCTOR_AUTH_SECRET: 'a secret for the test' },
  },
];
