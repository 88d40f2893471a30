/** Asks a person before a command deletes. A script is never asked. */

import { createInterface } from 'node:readline';
import { EXIT, Failure } from '../failure.js';
import type { Host } from './host.js';

export function canAsk(host: Host): boolean {
  return host.stderr.isTTY === true && Reflect.get(host.stdin(), 'isTTY') === true;
}

/** Fails the command on any answer but yes. */
export async function askToGoOn(host: Host, question: string): Promise<void> {
  host.stderr.write(`${question} [y/N] `);
  const lines = createInterface({ input: host.stdin() });
  const answer = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (!/^\s*y(es)?\s*$/i.test(answer.value ?? '')) throw new Failure(EXIT.failed, 'cancelled; nothing was deleted');
}
