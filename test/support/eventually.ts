import { expect } from 'vitest';

/**
 * Like `expect.poll`, but wakes every sleeping loop before each read, without moving the clock. Otherwise a loop that
 * was in the middle of a tick when the test moved the clock can sleep for ever.
 */
export const eventually = (clock, read) =>
  expect.poll(() => {
    clock.wakeAll();
    return read();
  });
