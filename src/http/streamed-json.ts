/** Sends a JSON list of any size with bounded memory: a batch is read only when the client has taken the one before. */

import { Readable } from 'node:stream';
import type { FastifyReply } from 'fastify';
import pLimit from 'p-limit';
import { giveWay } from '../common/give-way.js';
import { type JsonObject, stringifyJson } from '../common/json.js';
import type { Batches } from '../common/lists.js';

/** All replies share these, so that many large ones at once neither fill the heap nor hold the event loop. */
const oneOfFew = pLimit(2);

/** The next items as text without brackets; undefined at the end of the list. */
function nextText(batches: AsyncIterator<unknown[]>, isWanted: () => boolean): Promise<Buffer | undefined> {
  return oneOfFew(async () => {
    while (isWanted()) {
      const next = await batches.next();
      if (next.done) break;
      const began = performance.now();
      const text = Buffer.from(stringifyJson(next.value)).subarray(1, -1);
      await giveWay(performance.now() - began);
      if (text.length > 0) return text;
    }
    return undefined;
  });
}

/** A fault in the first batch is answered as usual. A later one cuts the connection, so the JSON stays incomplete. */
async function send(reply: FastifyReply, head: string, list: Batches<unknown>, tail: string): Promise<never> {
  const batches = list[Symbol.asyncIterator]();
  const isWanted = (): boolean => !reply.request.socket.destroyed;
  let text = await nextText(batches, isWanted);
  async function* parts(): AsyncIterable<string | Buffer> {
    yield head;
    for (let isFirst = true; text; isFirst = false) {
      if (!isFirst) yield ',';
      yield text;
      text = await nextText(batches, isWanted);
    }
    yield tail;
  }
  // A route's reply type describes the JSON. Fastify has no way to say that it is sent as a stream.
  return reply.type('application/json; charset=utf-8').send(Readable.from(parts(), { objectMode: false })) as never;
}

/** Replies with `[…]`. Return its result from the route's handler. */
export function streamList(reply: FastifyReply, list: Batches<unknown>): Promise<never> {
  return send(reply, '[', list, ']');
}

/** Replies with `{…fields, "results": […]}`. Return its result from the route's handler. */
export function streamPage(reply: FastifyReply, { results, ...rest }: { results: Batches<unknown> }): Promise<never> {
  const fields: JsonObject = { ...rest, results: [] };
  return send(reply, stringifyJson(fields).slice(0, -']}'.length), results, ']}');
}
