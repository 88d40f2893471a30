/** Lets the server recognize a request that is sent again, after a double click or a lost reply. */

import { useState } from 'react';

/** `crypto.randomUUID` is missing on a page that is served over plain HTTP. */
const newKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-');

/** The header for a request. It stays the same while the component is shown and `request` does not change. */
export function useIdempotencyHeader(request: unknown): { 'Idempotency-Key': string } {
  const text = JSON.stringify(request);
  const [last, setLast] = useState(() => ({ text, key: newKey() }));
  if (last.text !== text) setLast({ text, key: newKey() });
  return { 'Idempotency-Key': last.key };
}
