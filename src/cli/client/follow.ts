/** Follows long work that the server carries on by itself. */

import type { Context } from './connect.js';

const POLLING_INTERVAL = 250;

/** `progressOf` answers undefined once the work has ended. Gives the last reply. */
export function follow(
  { api, terminal, clock }: Context,
  label: string,
  path: string,
  progressOf: (reply: unknown) => [done: number, total: number] | undefined,
): Promise<unknown> {
  return terminal.withProgress(label, async (advance) => {
    for (;;) {
      const reply = await api.get(path);
      const progress = progressOf(reply);
      if (!progress) return reply;
      advance(...progress);
      await clock.sleep(POLLING_INTERVAL);
    }
  });
}
