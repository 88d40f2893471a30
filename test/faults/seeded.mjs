/** Choices that are the same for the same seed, so that a failing run can be tried again. */

import { createHash } from 'node:crypto';

export function seeded(seed) {
  let drawn = 0;
  const below = (limit) => createHash('sha256').update(`${seed}:${drawn++}`).digest().readUInt32BE() % limit;
  return {
    below,
    pick: (items) => items[below(items.length)],
    shuffle(items) {
      const left = [...items];
      return items.map(() => left.splice(below(left.length), 1)[0]);
    },
  };
}
