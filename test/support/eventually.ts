import { expect } from 'vitest';

/**
 * As `expect.poll`, but lets the loops take turns with the clock where it is. A loop that read the time just before
 * the test moved it would otherwise sleep for ever.
 */
export const eventually = (clock, read) =>
  expect.poll(() => {
    clock.wakeAll();
    return read();
  });
