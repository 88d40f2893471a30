import { expect, test } from 'vitest';
import { AdaptiveLimits, batchesOf, isolateFailures } from '../src/common/batches.js';

const bytesOf = (megabytes) => megabytes * 2 ** 20;

test('batches keep the order, and hold 16 MB or one item', () => {
  expect([...batchesOf([8, 8, 1, 40, 0, 1], { bytesOf })]).toEqual([[8, 8], [1], [40], [0, 1]]);
  expect([...batchesOf([1, 1, 1], { bytesOf, rows: 2 })]).toEqual([[1, 1], [1]]);
  expect([...batchesOf([2, 1, 1, 5], { rowsOf: (rows) => rows, rows: 3 })]).toEqual([[2, 1], [1], [5]]);
  expect([...batchesOf([], { bytesOf })]).toEqual([]);
});

test('adaptive limits grow while full batches are quick, and shrink while they are slow, within bounds', () => {
  const limits = new AdaptiveLimits(() => 1);
  const after = (times, rows, ms) => {
    for (let count = 0; count < times; count++) limits.learn(rows, ms);
    return limits.rows;
  };
  expect([after(9, 1, 1), after(9, 1000, 1), after(1, 1000, 900), after(9, 1000, 900)]).toEqual([125, 1000, 500, 25]);
});

test('a bad item fails alone, and an outage fails its whole batch at once', async () => {
  const attempt = async (items) => {
    if (items.includes('x')) throw new Error('bad');
  };
  const tried = async (maySplit) => {
    const seen = [];
    for await (const { items, failed } of isolateFailures([...'abxde'], attempt, () => maySplit)) {
      seen.push(`${items.join('')}${failed ? ' failed' : ''}`);
    }
    return seen;
  };
  expect(await tried(true)).toEqual(['ab', 'x failed', 'de']);
  expect(await tried(false)).toEqual(['abxde failed']);
});
