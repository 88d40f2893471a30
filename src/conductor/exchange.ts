/** One HTTP request, sent at most once, which can tell "never left" from "no reply came". */

import type { IncomingHttpHeaders } from 'node:http';
import type { Dispatcher } from 'undici';
import { codeOf, messageOf } from '../common/errors.js';

export interface Reply {
  kind: 'reply';
  status: number;
  headers: IncomingHttpHeaders;
  text: string;
}

/** `unsent`: not a byte was written. `lost`: it may have arrived. `oversized`: the reply was too large to read. */
export interface NoReply {
  kind: 'unsent' | 'lost' | 'oversized';
  reason: string;
}

export type Exchanged = Reply | NoReply;

export interface Outgoing {
  method: 'GET' | 'POST' | 'DELETE';
  path: string;
  headers: Record<string, string>;
  body?: string;
  /** Real time, from the first byte written to the last one read. */
  timeout: number;
  /** Asked at the last moment before writing. */
  isStillWanted?(): boolean;
}

const MAX_REPLY_BYTES = 128 * 1024 * 1024;

export function exchange(pool: Dispatcher, { timeout, isStillWanted, ...request }: Outgoing): Promise<Exchanged> {
  return new Promise((resolve) => {
    let failure: NoReply['kind'] = 'unsent';
    let timer: NodeJS.Timeout | undefined;
    let head: Pick<Reply, 'status' | 'headers'> = { status: 0, headers: {} };
    let size = 0;
    const chunks: Buffer[] = [];
    pool.dispatch(request, {
      onRequestStart(controller) {
        if (isStillWanted?.() === false) return controller.abort(new Error('it waited too long to be sent'));
        failure = 'lost';
        timer ??= setTimeout(() => controller.abort(new Error(`no reply within ${timeout} ms`)), timeout);
      },
      onResponseStart(_controller, status, headers) {
        head = { status, headers };
      },
      onResponseData(controller, chunk) {
        size += chunk.length;
        if (size <= MAX_REPLY_BYTES) return void chunks.push(chunk);
        failure = 'oversized';
        controller.abort(new Error(`the reply is larger than ${MAX_REPLY_BYTES} bytes`));
      },
      onResponseEnd() {
        clearTimeout(timer);
        resolve({ kind: 'reply', ...head, text: Buffer.concat(chunks).toString() });
      },
      onResponseError(_controller, error) {
        clearTimeout(timer);
        resolve({ kind: failure, reason: messageOf(error) || (codeOf(error) ?? 'the connection failed') });
      },
    });
  });
}
