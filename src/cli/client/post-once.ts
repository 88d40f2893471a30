/** Sends a request that starts runs, in a way that can be repeated safely when its reply is lost. */

import { randomUUID } from 'node:crypto';
import type { Command } from 'commander';
import { EXIT, Failure } from '../failure.js';
import { type Api, NotConnected } from './api.js';

export interface OnceOptions {
  idempotencyKey?: string;
}

export function withIdempotencyKey(command: Command): Command {
  return command.option('--idempotency-key <key>', 'repeating the command with the same key starts nothing new');
}

export async function postOnce(api: Api, path: string, body: unknown, options: OnceOptions): Promise<unknown> {
  const key = options.idempotencyKey?.trim() ?? randomUUID();
  if (!/^[\x20-\x7e]+$/.test(key)) throw new Failure(EXIT.invalid, '--idempotency-key must be printable ASCII text');
  try {
    return await api.call('POST', path, { body, headers: { 'idempotency-key': key } });
  } catch (error) {
    if (!(error instanceof Failure) || error instanceof NotConnected || error.exitCode !== EXIT.unreachable)
      throw error;
    const advice = `The request may have arrived. To repeat it without a second run, add --idempotency-key ${key}`;
    throw new Failure(error.exitCode, `${error.message.replace(/\.$/, '')}. ${advice}`);
  }
}
