/** Lets everyone in, for installations that keep passes apart by other means. */

import type { Lock } from './lock.js';

export const noopLock: Lock = {
  acquireLock: async () => ({ renew: async () => true, release: async () => {} }),
  close: async () => {},
};
