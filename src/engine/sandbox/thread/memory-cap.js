/** Neither interpreter has a dependable memory limit, but both grow their heap through one method of this thread. */

/** WebAssembly's memory never shrinks, so a thread whose heap has passed this is better replaced. */
const LARGE = 64 * 2 ** 20;
const PAGE = 2 ** 16;

/** @type {(bytes: number) => { refused: boolean, large: boolean }} */
export function capMemory(bytes) {
  const state = { refused: false, large: false };
  const { prototype } = Reflect.get(globalThis, 'WebAssembly').Memory;
  const { grow } = prototype;
  prototype.grow = function (/** @type {number} */ pages) {
    const wanted = this.buffer.byteLength + pages * PAGE;
    state.refused = wanted > bytes;
    state.large ||= state.refused || wanted > LARGE;
    if (state.refused) throw new RangeError('Out of memory');
    return grow.call(this, pages);
  };
  return state;
}
