/** Revisions over HTTP: they are sent as `ETag`, and come back in `If-Match` and `If-None-Match`. */

import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { RevisionList, Writer } from '../common/revisions.js';

/** The `headers` schema of a write that honours both. */
export const conditionalHeaders = z.looseObject({
  'if-match': z.string().optional().describe('The `ETag` that you read. Answers 412 if it has changed since'),
  'if-none-match': z.string().optional().describe('`*` creates only: answers 412 if it exists'),
});

/** A proxy that compresses makes a tag weak, so `W/` is accepted. A tag that is none of ours matches nothing. */
function revisionsIn(header: string | undefined): RevisionList | undefined {
  if (header === undefined) return undefined;
  if (header.trim() === '*') return 'any';
  return header.split(',').flatMap((tag) => {
    const digits = /^(?:W\/)?"?(\d{1,15})(?:-gzip)?"?$/.exec(tag.trim())?.[1];
    return digits === undefined ? [] : [Number(digits)];
  });
}

export function writerOf(
  { caller, headers }: Pick<FastifyRequest, 'caller' | 'headers'>,
  { owner, force }: Pick<Writer, 'owner' | 'force'> = {},
): Writer {
  const [ifMatch, ifNoneMatch] = [headers['if-match'], headers['if-none-match']].map(revisionsIn);
  return { ...caller, ifMatch, ifNoneMatch, owner, force };
}

/** Sets the `ETag`, and returns the rest for the body. */
export function withETag<Body extends { revision?: number }>(
  reply: Pick<FastifyReply, 'header'>,
  { revision, ...body }: Body,
): Omit<Body, 'revision'> {
  // The body also holds what changes without a new revision, such as the next run, so no cache may reuse it.
  reply.header('etag', `"${revision}"`).header('cache-control', 'no-store');
  return body;
}
