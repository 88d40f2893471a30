/** Finds and runs other programs, so that none outlives this process. Plain JavaScript: bench/ imports this folder too. */

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { accessSync, chownSync, constants, mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const LOOPBACK = '127.0.0.1';
const KEPT_OUTPUT = 4_000_000;
const STOP_PATIENCE_MS = 60_000;

/** The full path of a program on PATH or in one of `folders`; undefined when it is not installed. */
export function findProgram(name, folders = []) {
  return [...(process.env.PATH ?? '').split(delimiter), ...folders, '/usr/sbin']
    .map((folder) => join(folder, name))
    .find((path) => {
      try {
        accessSync(path, constants.X_OK);
        return true;
      } catch {
        return false;
      }
    });
}

/** `{uid, gid}` for a server that refuses to run as root; empty for any other user. */
export function unprivileged() {
  if (process.getuid?.() !== 0) return {};
  const id = (flag) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

const leftovers = new Set();
process.once('exit', () => {
  for (const remove of [...leftovers].toReversed()) remove();
});

/** A new folder, which goes on `remove()` or when this process exits. */
export function scratch(label, { uid, gid } = {}) {
  const path = mkdtempSync(join(tmpdir(), `downbeat-${label}-`));
  if (uid !== undefined) chownSync(path, uid, gid);
  const remove = () => {
    leftovers.delete(remove);
    rmSync(path, { recursive: true, force: true, maxRetries: 5 });
  };
  leftovers.add(remove);
  return { path, remove };
}

export async function freePort() {
  const probe = createServer().listen(0, LOOPBACK);
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

/** Answers `start(port)`, and tries another port when someone else took the first in between. */
export async function onFreePort(start) {
  for (let attempt = 1; ; attempt++) {
    try {
      return await start(await freePort());
    } catch (error) {
      if (attempt === 3 || !/address already in use/i.test(error.message)) throw error;
    }
  }
}

/** Asks until `probe` answers something truthy, and answers that. */
export async function until(what, probe, { timeoutMs = 60_000, everyMs = 25 } = {}) {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const found = await probe();
    if (found) return found;
    if (Date.now() > deadline) throw new Error(`Waited ${timeoutMs} ms in vain for ${what}`);
    await sleep(everyMs);
  }
}

/** With util-linux, the kernel ends a child even when this process is killed outright. */
const setpriv = process.platform === 'linux' ? findProgram('setpriv') : undefined;

/** A child process with captured output. */
export class Program {
  stdout = '';
  stderr = '';
  running = true;

  /** `abortSignal` ends the program at once; the other options are those of `spawn`. */
  constructor(command, args, { abortSignal = 'SIGKILL', ...options } = {}) {
    const line = [...(setpriv ? [setpriv, '--pdeathsig', abortSignal] : []), command, ...args].map(String);
    this.command = command;
    this.abortSignal = abortSignal;
    this.child = spawn(line[0], line.slice(1), { stdio: ['ignore', 'pipe', 'pipe'], ...options });
    this.pid = this.child.pid;
    for (const stream of ['stdout', 'stderr']) {
      this.child[stream]?.setEncoding('utf8').on('data', (text) => {
        this[stream] += text;
        if (this[stream].length > 2 * KEPT_OUTPUT) this[stream] = this[stream].slice(-KEPT_OUTPUT);
      });
    }
    const abort = () => this.child.kill(abortSignal);
    leftovers.add(abort);
    /** Settles with `{code, signal}` once the output is complete. */
    this.exited = new Promise((resolve) => {
      this.child.on('error', (error) => {
        this.stderr += error.message;
      });
      this.child.on('close', (code, signal) => {
        this.running = false;
        leftovers.delete(abort);
        resolve({ code, signal });
      });
    });
  }

  output() {
    return this.stdout + this.stderr;
  }

  /** Waits for `probe` to answer something truthy. If it never does, ends the program and throws with its output. */
  async ready(probe, timeoutMs = 120_000) {
    const whileRunning = async () => {
      if (!this.running) throw new Error('It ended before it was ready');
      return probe();
    };
    try {
      return await until('it to be ready', whileRunning, { timeoutMs, everyMs: 10 });
    } catch (error) {
      await this.kill();
      throw new Error(`${this.command}: ${error.message}\n${this.output().slice(-4000)}`);
    }
  }

  /** Waits for the end and answers standard output; throws unless the exit code is 0. */
  async succeeded() {
    const { code, signal } = await this.exited;
    if (code !== 0) throw new Error(`${this.command} ended with ${code ?? signal}\n${this.output().slice(-4000)}`);
    return this.stdout;
  }

  freeze() {
    this.child.kill('SIGSTOP');
  }

  thaw() {
    this.child.kill('SIGCONT');
  }

  /** Ends it with no chance to clean up. */
  kill() {
    this.child.kill(this.abortSignal);
    this.thaw();
    return this.exited;
  }

  /** Asks it to end, and kills it if it will not. */
  async stop(signal = 'SIGTERM') {
    this.child.kill(signal);
    this.thaw();
    const timer = setTimeout(() => this.kill(), STOP_PATIENCE_MS);
    return this.exited.finally(() => clearTimeout(timer));
  }
}

/**
 * What every private server offers, given `launch()`, which answers a ready `Program`:
 * `crash()`, `start()` again on the same port and data, `restart()`, `freeze()`, `thaw()`, and `stop()` for good.
 */
export async function restartable(folder, launch) {
  let program = await launch();
  const server = {
    folder: folder.path,
    get pid() {
      return program.pid;
    },
    output: () => program.output(),
    freeze: () => program.freeze(),
    thaw: () => program.thaw(),
    crash: () => program.kill(),
    /** Ends it in good order with `signal`, and keeps its data. */
    halt: (signal) => program.stop(signal),
    async start() {
      if (!program.running) program = await launch();
    },
    async restart() {
      await server.crash();
      await server.start();
    },
    async stop() {
      await server.crash();
      folder.remove();
    },
  };
  return server;
}
