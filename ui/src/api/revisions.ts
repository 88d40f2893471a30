/** Conditional writes: a save names the revision that it is based on, and the server refuses it if that is out of date. */

import { useState } from 'react';
import { hasStatus } from './api-error.js';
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

/** For a dialog's write, which is based on the revision at which the dialog opened. After a 412, it uses `current`. */
export function useDialogRevision(current: number): {
  header: ReturnType<typeof basedOn>;
  onError(error: Error): void;
} {
  const [openedAt, setOpenedAt] = useState<number | undefined>(current);
  return {
    header: basedOn(openedAt ?? current),
    onError: (error) => (hasStatus(error, PRECONDITION_FAILED) ? setOpenedAt(undefined) : undefined),
  };
}
