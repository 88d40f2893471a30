/** Conditional writes: a save names the revision that it is based on, and the server refuses it if that is out of date. */

import { answer } from './client.js';

export const PRECONDITION_FAILED = 412;

/** Of something that does not exist yet. */
export const NO_REVISION = 0;

export interface Revised<Value> {
  value: Value;
  revision: number;
}

export async function revisedAnswer<Body>(call: Promise<{ data?: Body; response: Response }>): Promise<Revised<Body>> {
  const revision = Number((await call).response.headers.get('etag')?.match(/\d+/)?.[0]);
  return { value: await answer(call), revision };
}

/** The `header` parameters of a write. */
export function basedOn(revision: number): { 'if-match'?: string; 'if-none-match'?: string } {
  return revision === NO_REVISION ? { 'if-none-match': '*' } : { 'if-match': `"${revision}"` };
}
