/** What pass-through needs of the server that it passes requests to. */

import type { IncomingHttpHeaders } from 'node:http';
import type { Readable } from 'node:stream';
import { messageOf, Refusal } from '../common/errors.js';

export interface Forwarded {
  method: string;
  /** The path below `/api` with its query, as the caller spelled them. */
  target: string;
  headers: IncomingHttpHeaders;
  body?: Readable;
  /** Send it with Downbeat's own token, if it has one. */
  lendToken: boolean;
  signal: AbortSignal;
}

export interface ForwardedReply {
  status: number;
  headers: IncomingHttpHeaders;
  body: Readable;
}

export interface Upstream {
  /** Throws a `Refusal` when no reply comes. */
  forward(request: Forwarded): Promise<ForwardedReply>;
}

export async function wholeBodyOf({ body }: ForwardedReply): Promise<Buffer> {
  try {
    return Buffer.concat(await body.toArray());
  } catch (error) {
    throw new Refusal(502, `Conductor's reply was cut off: ${messageOf(error)}`);
  }
}
