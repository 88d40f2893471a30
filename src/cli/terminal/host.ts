/** What a client command needs of the process that it runs in. */

import type { Readable, Writable } from 'node:stream';
import { type Clock, systemClock } from '../../common/clock.js';
import { codeOf } from '../../common/errors.js';

export type Output = Writable & { isTTY?: boolean };

export interface Host {
  readonly stdout: Output;
  readonly stderr: Output;
  readonly env: NodeJS.ProcessEnv;
  readonly clock: Clock;
  stdin(): Readable;
  setExitCode(code: number): void;
  exitNow(code: number): never;
}

/** A reader that has gone, as `head` does, neither raises an error nor cuts the work short. */
function ignoreClosedPipe(error: Error): void {
  if (codeOf(error) !== 'EPIPE') throw error;
}

export function processHost(): Host {
  return {
    stdout: process.stdout.on('error', ignoreClosedPipe),
    stderr: process.stderr.on('error', ignoreClosedPipe),
    env: process.env,
    clock: systemClock,
    stdin: () => process.stdin,
    setExitCode: (code) => {
      process.exitCode = code;
    },
    exitNow: (code) => process.exit(code),
  };
}
