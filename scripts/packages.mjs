/** Installs a folder's npm packages, unless they are there already. It uses nothing but Node, so it runs first. */

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** Progress goes to standard error, so that `npm start` leaves standard output to the server. */
export const say = (text) => console.error(`downbeat: ${text}`);

/** Runs a command in `cwd`. Its output is shown only if it fails, in the error that is thrown. */
export async function run(command, args, cwd = ROOT, options = {}) {
  const child = spawn(command, args, { cwd, stdio: ['ignore', 'pipe', 'pipe'], ...options });
  let output = '';
  const keep = (text) => {
    output += text;
  };
  child.stdout.on('data', keep);
  child.stderr.on('data', keep);
  const [code, signal] = await once(child, 'close');
  if (code !== 0) throw new Error(`\`${[command, ...args].join(' ')}\` ended with ${code ?? signal}\n${output}`);
}

/**
 * An outer `npm install --global` or `npm pack --dry-run` hands its flags down, so they are set again.
 * On Windows npm is a batch file, which only a shell can start.
 */
export const npm = (args, cwd) =>
  run('npm', [...args, '--global=false', '--dry-run=false'], cwd, { shell: process.platform === 'win32' });

const packagesIn = (lockfile) => (existsSync(lockfile) ? JSON.parse(readFileSync(lockfile, 'utf8')).packages : {});

/** Whether npm's record of what it installed has every package of the lockfile, but those for other platforms. */
export function isInstalled(folder) {
  const installed = packagesIn(join(folder, 'node_modules/.package-lock.json'));
  return Object.entries(packagesIn(join(folder, 'package-lock.json'))).every(
    ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
  );
}

export async function install(folder) {
  if (isInstalled(folder)) return;
  const modules = join(folder, 'node_modules');
  if (lstatSync(modules, { throwIfNoEntry: false })?.isSymbolicLink()) {
    // `npm ci` would empty the folder that the link leads to, for everyone who uses it.
    return say(`${relative(ROOT, modules)} differs from the lockfile, but it is a link, so it is left alone`);
  }
  say(`installing packages in ${relative(ROOT, modules)}`);
  await npm(['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'], folder);
}
