/** Runs a client command inside the test's process, as `downbeat` would. */

import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { runCommandLine } from '../../src/cli/program.js';
import { systemClock } from '../../src/common/clock.js';
import { parseJson } from '../../src/common/json.js';
import { scratchFolder } from './stores.js';

class Exited extends Error {}

/** Answers `{code, stdout, stderr}`, and `json` for what standard output holds. `now` stops the command's clock. */
export async function downbeat(args, { env = {}, isTTY = false, stdin = '', now } = {}) {
  const result = { code: 0, stdout: '', stderr: '' };
  const output = (name) => {
    const write = (chunk, _, done) => {
      result[name] += chunk;
      done();
    };
    return Object.assign(new Writable({ write }), { isTTY, columns: 100 });
  };
  const host = {
    stdout: output('stdout'),
    stderr: output('stderr'),
    env,
    clock: now ? { ...systemClock, now } : systemClock,
    stdin: () => Object.assign(Readable.from([Buffer.from(stdin)]), { isTTY }),
    setExitCode: (code) => Object.assign(result, { code }),
    exitNow: (code) => {
      result.code = code;
      throw new Exited();
    },
  };
  await runCommandLine(args.map(String), host).catch((error) => {
    if (!(error instanceof Exited)) throw error;
  });
  return Object.defineProperty(result, 'json', { get: () => parseJson(result.stdout) });
}

/** `downbeat` for one server: `run('schedule', 'list')`. `run.ok` also throws unless the exit code is 0. */
export function commandLineOf(url, { env, ...options } = {}) {
  const run = (...args) => downbeat(args, { env: { CONDUCTOR_SERVER_URL: url, ...env }, ...options });
  const ok = async (...args) => {
    const result = await run(...args);
    if (result.code !== 0) throw new Error(`downbeat ${args.join(' ')} exited with ${result.code}:\n${result.stderr}`);
    return result;
  };
  return Object.assign(run, { ok });
}

/** A scratch folder with these files in it, by their paths. */
export function folderOf(files) {
  const folder = scratchFolder();
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}
