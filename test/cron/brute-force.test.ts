/** Random crons, built together with a matcher that shares no code with the product, searched minute by minute. */

import fc from 'fast-check';
import { expect, it } from 'vitest';
import { nextSlot, parseCron, parseZone, previousSlot } from '../../src/cron/index.js';

const MINUTE = 60_000;
const WINDOW = 30 * 60 * MINUTE;

const item = (text, matches) => ({ text, matches });
const any = fc.constant(item('*', () => true));

function plainItem(min, max, read) {
  const value = fc.integer({ min, max });
  const step = fc.integer({ min: 1, max });
  const stepped = (text, a, b, n) => item(text, (t) => read(t) >= a && read(t) <= b && (read(t) - a) % n === 0);
  const range = fc.tuple(value, value).map((ends) => ends.toSorted((a, b) => a - b));
  return fc.oneof(
    value.map((a) => stepped(`${a}`, a, a, 1)),
    step.map((n) => stepped(`*/${n}`, min, max, n)),
    fc.tuple(value, step).map(([a, n]) => stepped(`${a}/${n}`, a, max, n)),
    range.map(([a, b]) => stepped(`${a}-${b}`, a, b, 1)),
    fc.tuple(range, step).map(([[a, b], n]) => stepped(`${a}-${b}/${n}`, a, b, n)),
  );
}

const listOf = (items) =>
  fc
    .array(items, { minLength: 1, maxLength: 3 })
    .map((all) => item(all.map(({ text }) => text).join(), (t) => all.some(({ matches }) => matches(t))));
const mostlyAny = (items) => fc.oneof({ arbitrary: any, weight: 2 }, { arbitrary: listOf(items), weight: 1 });

const shifted = (t, days) => new Date(t.getTime() + days * 24 * 60 * MINUTE);
const isoWeekday = (t) => t.getUTCDay() || 7;
const dayItem = fc.oneof(
  plainItem(1, 31, (t) => t.getUTCDate()),
  fc.constant(item('L', (t) => shifted(t, 1).getUTCDate() === 1)),
  fc.integer({ min: 1, max: 27 }).map((n) => item(`L-${n}`, (t) => shifted(t, n + 1).getUTCDate() === 1)),
);
const weekday = fc.integer({ min: 1, max: 7 });
const weekdayItem = fc.oneof(
  plainItem(1, 7, isoWeekday),
  weekday.map((d) => item(`${d}L`, (t) => isoWeekday(t) === d && shifted(t, 7).getUTCMonth() !== t.getUTCMonth())),
  fc
    .tuple(weekday, fc.integer({ min: 1, max: 5 }))
    .map(([d, n]) => item(`${d}#${n}`, (t) => isoWeekday(t) === d && Math.floor((t.getUTCDate() + 6) / 7) === n)),
);

const crons = fc.tuple(
  listOf(plainItem(0, 59, (t) => t.getUTCSeconds())),
  fc.oneof(any, listOf(plainItem(0, 59, (t) => t.getUTCMinutes()))),
  fc.oneof(any, listOf(plainItem(0, 23, (t) => t.getUTCHours()))),
  mostlyAny(dayItem),
  mostlyAny(plainItem(1, 12, (t) => t.getUTCMonth() + 1)),
  mostlyAny(weekdayItem),
);

/** Clock changes of every shape: an hour, half an hour, two hours, at midnight, and a whole day. */
const PLACES = [
  ['UTC', '2028-02-29T00:00:00Z'],
  ['Asia/Kathmandu', '2026-12-31T18:00:00Z'],
  ['America/New_York', '2027-03-14T07:00:00Z'],
  ['America/New_York', '2027-11-07T06:00:00Z'],
  ['Australia/Lord_Howe', '2024-04-06T15:00:00Z'],
  ['Australia/Lord_Howe', '2024-10-05T15:30:00Z'],
  ['Antarctica/Troll', '2024-10-27T01:00:00Z'],
  ['America/Sao_Paulo', '2018-02-18T02:00:00Z'],
  ['America/Sao_Paulo', '2018-11-04T03:00:00Z'],
  ['Pacific/Apia', '2011-12-30T10:00:00Z'],
].map(([timeZone, middle]) => {
  const { format } = new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'medium' });
  const minutes = [];
  for (let at = Date.parse(middle) - WINDOW; at < Date.parse(middle) + WINDOW; at += MINUTE) {
    minutes.push({ at, local: new Date(`${format(at)}Z`) });
  }
  return { timeZone, middle: Date.parse(middle), minutes, toString: () => timeZone };
});

function slotsIn({ minutes }, [seconds, ...rest]) {
  const chosen = Array.from({ length: 60 }, (_, s) => s * 1000).filter((ms) => seconds.matches(new Date(ms)));
  return minutes
    .filter(({ local }) => rest.every(({ matches }) => matches(local)))
    .flatMap(({ at }) => chosen.map((ms) => at + ms));
}

it('finds the same next and previous slots as a search of every minute', () => {
  const distances = fc.array(
    fc.oneof(fc.integer({ min: -WINDOW, max: WINDOW - 1 }), fc.integer({ min: -2e6, max: 2e6 })),
    {
      minLength: 10,
    },
  );
  let compared = 0;
  const property = fc.property(crons, fc.constantFrom(...PLACES), distances, (fields, place, offsets) => {
    const [cron, zone] = [parseCron(fields.map(({ text }) => text).join(' ')), parseZone(place.timeZone)];
    const slots = slotsIn(place, fields);
    const inWindow = (slot) => (slot >= place.middle - WINDOW && slot < place.middle + WINDOW ? slot : undefined);
    for (const instant of offsets.map((offset) => place.middle + offset)) {
      expect(inWindow(nextSlot(cron, zone, instant))).toBe(slots.find((slot) => slot > instant));
      expect(inWindow(previousSlot(cron, zone, instant))).toBe(slots.findLast((slot) => slot <= instant));
    }
    if (slots.length > 0) compared++;
  });
  fc.assert(property, { seed: 20270104, numRuns: 600 });
  expect(compared).toBeGreaterThan(300);
});
