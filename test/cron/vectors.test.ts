import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { CronError, nextSlot, parseCron, parseZone, previousSlot } from '../../src/cron/index.js';

const vectors = (file) =>
  readFileSync(new URL(`../vectors/cron/${file}`, import.meta.url), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

describe.each([
  ['next.jsonl', 1892],
  ['spring-faults.jsonl', 47],
])('the vectors of %s', (file, count) => {
  const cases = vectors(file);

  it('are met going forward', () => {
    expect(cases).toHaveLength(count);
    for (const { cron, zone, after, next } of cases) {
      let slot = Date.parse(after);
      for (const expected of next.length > 0 ? next.map(Date.parse) : [undefined]) {
        slot = nextSlot(parseCron(cron), parseZone(zone), slot);
        expect(slot, `${cron} in ${zone} after ${after}`).toBe(expected);
      }
    }
  });

  it('are met going backward', () => {
    for (const { cron, zone, next } of cases) {
      const slots = next.map(Date.parse);
      const previous = (instant) => previousSlot(parseCron(cron), parseZone(zone), instant);
      expect(slots.map(previous), `${cron} in ${zone}`).toEqual(slots);
      expect(slots.slice(1).map((slot) => previous(slot - 1))).toEqual(slots.slice(0, -1));
    }
  });
});

it('refuses every invalid vector', () => {
  const cases = vectors('invalid.jsonl');
  expect(cases).toHaveLength(88);
  for (const { cron, why } of cases) expect(() => parseCron(cron), `${cron}: ${why}`).toThrow(CronError);
});
