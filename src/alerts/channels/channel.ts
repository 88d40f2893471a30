/** What every type of channel offers to the delivery loop. */

import type { Message } from '../model.js';

export type Attempt =
  | { outcome: 'delivered' }
  /** Sending it again would not help. */
  | { outcome: 'refused'; error: string }
  /** `retryAfter` is how long the receiver asked to be left alone. */
  | { outcome: 'failed'; error: string; retryAfter?: number };

export interface Summary {
  /** How many messages of each type it stands for. */
  counts: ReadonlyMap<string, number>;
  examples: readonly Message[];
}

export interface Sender {
  /** How many messages may be sent at once. */
  atOnce: number;
  /** The rest that the receiver's rate limit requires after this message. */
  restAfter(message: Message): number;
  /** Never rejects. */
  send(message: Message, signal: AbortSignal): Promise<Attempt>;
  /** For channels that people read: one message in place of many. */
  sendSummary?(summary: Summary, signal: AbortSignal): Promise<Attempt>;
}

/** Makes a full URL of a path on the web page. */
export type LinkTo = (path: string) => string;

/** Chat services would read `<!channel>` in a schedule's name as markup. */
export function escapeChat(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

export function timesSuffix(occurrences: number): string {
  return occurrences > 1 ? ` (${occurrences} times)` : '';
}
