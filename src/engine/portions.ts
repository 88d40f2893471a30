/** Cuts work on many workflows into portions that fit in memory together, however large each is. */

const PORTION_BYTES = 16 * 2 ** 20;

/** Keeps the order. An item that is larger than a portion is one by itself. */
export function portionsOf<Item>(items: readonly Item[], bytesOf: (item: Item) => number, most = Infinity): Item[][] {
  const portions: Item[][] = [];
  let bytes = 0;
  for (const item of items) {
    const last = portions.at(-1);
    const size = bytesOf(item);
    bytes += size;
    if (last && last.length < most && bytes <= PORTION_BYTES) {
      last.push(item);
    } else {
      portions.push([item]);
      bytes = size;
    }
  }
  return portions;
}
