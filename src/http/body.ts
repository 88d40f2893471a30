/** Reads request bodies however Conductor's clients label them, within a limit for each and one for all together. */

import { isAscii, isUtf8 } from 'node:buffer';
import type { ServerResponse } from 'node:http';
import type { Readable, Transform } from 'node:stream';
import { createGunzip, createInflate } from 'node:zlib';
import type { FastifyRequest } from 'fastify';
import { InvalidInput, messageOf, Refusal, Unavailable } from '../common/errors.js';
import { parseForeignJson } from '../common/json.js';
import type { Api } from './api.js';
import { whenRequestEnds } from './request-end.js';

/** All bodies in memory may together take this many times the largest. */
const LARGEST_BODIES_AT_ONCE = 6;
/** A worker's reply of this size gets through even while large bodies fill the room. */
const SMALL_BODY_BYTES = 16 * 1024;

/** curl labels `-d` as a form unless told otherwise. */
const READ_AS_JSON = /^(|[\w.-]+\/([\w.-]+\+)?json|text\/plain|application\/(x-www-form-urlencoded|octet-stream))$/;

const unpackers = new Map<string, () => Transform>([
  ['gzip', createGunzip],
  ['x-gzip', createGunzip],
  ['deflate', createInflate],
]);

const tooLarge = (limit: number): Refusal =>
  new Refusal(413, `The body is larger than ${limit} bytes (downbeat.http.max-body-bytes)`);

function unpacked({ headers }: FastifyRequest, payload: Readable): Readable {
  const encoding = headers['content-encoding']?.trim().toLowerCase() || 'identity';
  if (encoding === 'identity' || headers['content-length'] === '0') return payload;
  const unpacker = unpackers.get(encoding)?.();
  if (!unpacker) throw new Refusal(415, `Content-Encoding ${encoding} is not supported; use gzip, or none`);
  return payload.on('error', (error) => unpacker.destroy(error)).pipe(unpacker);
}

/** One buffer that doubles, so a body sent a byte at a time costs no more than another. `grow` throws to refuse. */
function collect(source: Readable, grow: (size: number, added: number) => void): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    let buffer = Buffer.alloc(0);
    let size = 0;
    const append = (chunk: Buffer): void => {
      try {
        grow(size + chunk.length, chunk.length);
        if (size + chunk.length > buffer.length) buffer = Buffer.concat([buffer], 2 * size + chunk.length);
        size += chunk.copy(buffer, size);
      } catch (error) {
        source.off('data', append);
        reject(error);
      }
    };
    source.on('data', append).on('end', () => resolve(buffer.subarray(0, size)));
    source.on('error', (error) => reject(InvalidInput.at('body', `cannot be read: ${messageOf(error)}`)));
  });
}

function decode(bytes: Buffer, contentType: string): string {
  const charset = /;\s*charset="?([^\s";]+)/.exec(contentType)?.[1] ?? 'utf-8';
  const readsAsUtf8 = /^utf-?8$/.test(charset) || (/^(us-ascii|iso-8859|windows-125)/.test(charset) && isAscii(bytes));
  if (!readsAsUtf8) throw new Refusal(415, `The charset ${charset} is not supported; send UTF-8`);
  if (!isUtf8(bytes)) throw InvalidInput.at('body', 'is not valid UTF-8');
  return bytes.toString();
}

function interpret(request: FastifyRequest, bytes: Buffer): unknown {
  const contentType = request.headers['content-type']?.toLowerCase() ?? '';
  const text = bytes.length === 0 ? '' : decode(bytes, contentType);
  if (request.routeOptions.config.textBody) return text;
  if (text.trim() === '') return undefined;
  const mediaType = contentType.replace(/\s*;.*/, '');
  if (!READ_AS_JSON.test(mediaType)) throw new Refusal(415, `Content-Type ${mediaType} is not supported; send JSON`);
  return parseForeignJson(text);
}

export function readBodies(api: Api, maxBodyBytes: number): void {
  const responses = new WeakMap<FastifyRequest, ServerResponse>();
  let bytesHeld = 0;

  const read = async (request: FastifyRequest, payload: Readable, response: ServerResponse): Promise<Buffer> => {
    const limit = request.routeOptions.bodyLimit;
    if (Number(request.headers['content-length']) > limit) throw tooLarge(limit);
    const source = unpacked(request, payload);
    let held = 0;
    whenRequestEnds(response, () => {
      bytesHeld -= held;
      if (source !== payload) source.destroy();
    });
    return collect(source, (size, added) => {
      if (size > limit) throw tooLarge(limit);
      if (size <= SMALL_BODY_BYTES || response.req.socket.destroyed) return;
      if (bytesHeld + added > LARGEST_BODIES_AT_ONCE * maxBodyBytes) {
        throw new Unavailable('The server is busy with other large requests. Retry in a few seconds');
      }
      held += added;
      bytesHeld += added;
    });
  };

  api.addHook('onRequest', (request, reply, done) => {
    responses.set(request, reply.raw);
    // Go's client may send `application/json, application/json`.
    const contentType = request.headers['content-type']?.replace(/^([^,"]*),.*/, '$1').trim();
    if (contentType) request.headers['content-type'] = contentType;
    else delete request.headers['content-type'];
    done();
  });
  api.removeAllContentTypeParsers();
  api.addContentTypeParser('*', async (request: FastifyRequest, payload: Readable) => {
    const response = responses.get(request);
    if (!response) throw new Error('A body is read before its request was admitted');
    try {
      return interpret(request, await read(request, payload, response));
    } finally {
      // The rest of a refused body is discarded, so that a client that is still sending gets to read the refusal.
      payload.unpipe().resume();
    }
  });
}
