/** The built `downbeat` command, as a process of its own. */

import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { jsonClient } from './client.mjs';
import { Program, scratch } from './program.mjs';

const MAIN = fileURLToPath(new URL('../../../dist/cli/main.js', import.meta.url));

/** Leaves out the developer's own settings, which the command would read. */
const cleanEnvironment = () =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(CONDUCTOR|DOWNBEAT)_/.test(name)));

/** Starts any command and answers its `Program` at once. `main` is another build's. Without `cwd` it runs in an empty folder. */
export function runDownbeat(args, { env = {}, nodeFlags = [], main = MAIN, cwd, ...options } = {}) {
  if (!existsSync(MAIN)) throw new Error('dist/cli/main.js is missing: run `npm run build` first');
  const folder = cwd === undefined ? scratch('cwd') : undefined;
  const program = new Program(process.execPath, [...nodeFlags, main, ...args], {
    cwd: cwd ?? folder.path,
    env: { ...cleanEnvironment(), ...env },
    ...options,
  });
  program.exited.then(() => folder?.remove());
  return program;
}

/** The complete JSON lines that it has logged so far. */
function logsOf(program) {
  const lines = [program.stdout, program.stderr].flatMap((text) => text.split('\n').slice(0, -1));
  return lines.filter((line) => line.startsWith('{')).map((line) => JSON.parse(line));
}

/**
 * Runs `downbeat serve` and waits until it is ready. Answers its `Program` (`kill`, `stop`, `freeze`, `thaw`,
 * `output`, `exited`, `pid`) with `logs()` and a client (`url`, `call`, `get`, `post`, `put`, `delete`).
 * `settings` go by their keys, `args` are further flags, and the other options are those of `runDownbeat`.
 */
export async function startDownbeat({
  database,
  port = 0,
  settings = {},
  args = [],
  headers,
  readyWithin,
  ...options
} = {}) {
  const flags = [
    ...(database === undefined ? [] : ['--database', database]),
    ...Object.entries(settings).flatMap(([key, value]) => ['--set', `${key}=${value}`]),
  ];
  const program = runDownbeat(['serve', '--port', port, ...flags, ...args], options);
  const { url } = await program.ready(() => logsOf(program).find((line) => /^https?:/.test(line.url)), readyWithin);
  return Object.assign(program, jsonClient(url, headers), { database, logs: () => logsOf(program) });
}
