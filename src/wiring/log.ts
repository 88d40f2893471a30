/** The log on standard output: readable on a terminal, JSON lines otherwise. */

import { destination, type LoggerOptions, pino, stdTimeFunctions } from 'pino';
import { codeOf, messageOf } from '../common/errors.js';
import type { Log } from '../common/log.js';
import type { Settings } from '../config/settings.js';

/** Libraries hang whole clients, requests and rows on their errors, so only these fields are written. */
function describeError(error: unknown): object {
  return { message: messageOf(error), code: codeOf(error), stack: error instanceof Error ? error.stack : undefined };
}

export async function createLog({ level, format }: Settings['log']): Promise<Log> {
  const options: LoggerOptions = {
    level,
    serializers: { err: describeError },
    timestamp: stdTimeFunctions.isoTime,
    formatters: { level: (label) => ({ level: label }) },
  };
  const output = destination({ dest: 1, sync: true, maxLength: 1024 * 1024 });
  // A full disk or a closed pipe costs log lines, not slots.
  output.on('error', () => {});
  if (format === 'json' || (format === 'auto' && !process.stdout.isTTY)) return pino(options, output);

  const { prettyFactory } = await import('pino-pretty');
  const pretty = prettyFactory({ ignore: 'pid,hostname', singleLine: true, errorLikeObjectKeys: [] });
  return pino(options, { write: (line) => void output.write(pretty(line)) });
}
