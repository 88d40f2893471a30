import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import {
  checkCron,
  describeCron,
  nextSlot,
  parseCron,
  parseExpression,
  parseZone,
  previousSlot,
  toSixFields,
} from '../../src/cron/index.js';

const NOW = Date.parse('2027-01-04T00:00:00Z');

/** The next slots, checked to be the same going backward. */
function slotsOf(text, zoneId, after, count) {
  const [cron, zone] = [parseExpression(text), parseZone(zoneId)];
  const slots = [];
  for (let slot = nextSlot(cron, zone, after); slot !== undefined && slots.length < count; ) {
    slots.push(slot);
    slot = nextSlot(cron, zone, slot);
  }
  const backward = slots.map((slot, index) => previousSlot(cron, zone, (slots[index + 1] ?? slot + 1) - 1));
  expect(backward, text).toEqual(slots);
  return slots;
}

it.each(['unix', 'quartz'])(
  'agrees with the %s vectors, and so does each six-field form',
  (dialect) => {
    const lines = readFileSync(new URL(`../vectors/cron/${dialect}.jsonl`, import.meta.url), 'utf8')
      .trim()
      .split('\n');
    let converted = 0;
    for (const [text, after, seconds] of lines.map((line) => JSON.parse(line))) {
      const sixFields = toSixFields(text, parseZone('UTC'), NOW);
      if (sixFields && parseCron(sixFields)) converted++;
      for (const form of [text, sixFields ?? text]) {
        expect(slotsOf(form, 'UTC', after * 1000, 4), form).toEqual(seconds.map((second) => second * 1000));
      }
    }
    expect([lines.length, converted > 800]).toEqual([2000, true]);
  },
  60_000,
);

it.each([
  ['@every 90m', 'Asia/Kolkata', '2027-01-04T00:00', '01-04T01:30 01-04T03:00 01-04T04:30'],
  [' @EVERY\t1h 30m\r\n', 'UTC', '2027-01-04T00:00', '01-04T01:30 01-04T03:00 01-04T04:30'],
  ['@every 2w from 2027-03-02T09:00', 'Europe/Berlin', '2027-01-01T00:00', '03-02T08:00 03-16T08:00 03-30T07:00'],
  ['@every 24h from 2027-03-27T09:00', 'Europe/Berlin', '2027-01-01T00:00', '03-27T08:00 03-28T08:00 03-29T08:00'],
  ['@every 1d from 2027-01-01T02:30', 'Europe/Berlin', '2027-03-27T00:00', '03-27T01:30 03-28T01:00 03-29T00:30'],
  ['@every 1d from 2027-01-01T02:30', 'Europe/Berlin', '2027-10-30T00:00', '10-30T00:30 10-31T00:30 11-01T01:30'],
  ['@at 2027-01-01T17:00', 'America/New_York', '2026-01-01T00:00', '01-01T22:00'],
  ['@at 2027-03-28 02:30', 'Europe/Berlin', '2026-01-01T00:00', '03-28T01:00'],
  ['@at 2027-10-31T02:30:00', 'Europe/Berlin', '2026-01-01T00:00', '10-31T00:30'],
  ['0 0 9 1 1 ? 2028', 'Europe/Berlin', '2026-01-01T00:00', '01-01T08:00'],
  ['0 9 * * SUN/3', 'UTC', '2027-01-02T12:00', '01-03T09:00 01-06T09:00 01-09T09:00'],
  ['0 0 9 * * *', 'America/Vancouver', '2027-01-11T00:00', '01-11T16:00 01-12T16:00 01-13T16:00'],
  ['0 0 9 1 1,7 *', 'Europe/Berlin', '3000-01-01T00:00', '01-01T08:00 07-01T07:00 01-01T08:00'],
])('%j in %s after %s fires at %s UTC', (text, zone, after, expected) => {
  const slots = slotsOf(text, zone, Date.parse(`${after}Z`), 3);
  expect(slots.map((slot) => new Date(slot).toISOString().slice(5, 16)).join(' ')).toBe(expected);
});

it.each([
  ['30 9 * * 1-5', 'At 09:30, only on Monday through Friday'],
  ['0 9 13 * FRI', 'At 09:00, on day 13 of the month, and also on Friday'],
  ['0 0 9 1 1 ? 2028', 'At 09:00, on day 1 of the month, only in January, only in 2028'],
  ['0 0/5 14,18 * * ?', 'Every 5 minutes, between 14:00 and 14:59 and between 18:00 and 18:59'],
  ['*/15 */6 * * *', 'Every 15 minutes, during hours 0, 6, 12 and 18'],
  ['@every 300s', 'Every 5 minutes'],
  ['@every 90m', 'Every 90 minutes, counted from 00:00 UTC'],
  ['@every 2w from 2027-01-05T09:00', 'Every 2 weeks, from Tuesday 5 January 2027 at 09:00'],
  ['@every 24h from 2027-01-05T09:00', 'Every 24 hours, from Tuesday 5 January 2027 at 09:00'],
  ['@at 2027-01-01T17:00', 'Once, on Friday 1 January 2027 at 17:00'],
])('%s reads "%s"', (text, words) => {
  expect(describeCron(parseExpression(text))).toBe(words);
});

it.each([
  ['0 15 10 ? * 2-6 *', "write '0 15 10 ? * MON-FRI *'"],
  ['0 15 10 ? * 6L 2027-2029', "write '0 15 10 ? * FRIL 2027-2029'"],
  ['0 0 9 1 * MON *', "put '?' in the other"],
  ['0 0 9 1 JAN/3 ? *', 'Quartz ignores a step after a name'],
  ['0 0 9 1 1 ? 28', 'in the year field'],
  ['CRON_TZ=Asia/Tokyo 0 9 * * *', "set zoneId (--zone) to 'Asia/Tokyo'"],
  ['30 9 * * 1-5 /usr/bin/backup', "keep only '30 9 * * 1-5'"],
  ['30 9 * * * root monitor.sh a, b', "'root monitor.sh a, b' is not a cron field and looks like a command"],
  ['0 30 9 * * * # daily', 'looks like a comment'],
  ['cron(0 12 * * ? *)', "write '0 0 12 * * ? *'"],
  ['0 9 ? * MON-FRI 2028', "write '0 0 9 ? * MON-FRI 2028'"],
  ['@daily backup', "keep only '@daily'"],
  ['@reboot /bin/start', '@reboot is not supported'],
  ['0 0 9 * * MONDAY', 'in the weekday field'],
  ['0 9 * * MON, WED', 'a list takes no spaces'],
  ['0\u00a09 * * *', 'plain spaces'],
  ['0 9 * *', 'but this has 4'],
  ['@every 90', 'a number and a unit'],
  ['@every 1mo', 'cannot count months'],
  ['@every 0s', 'from 1s'],
  ['@every 2w from tuesday', 'such as 2027-01-05T09:00'],
  ['@at 2027-02-30T09:00', 'a real date'],
  ['@at 2027-01-01T17:00Z', "remove 'Z'"],
])('%j is refused with "%s"', (text, message) => {
  expect(() => parseExpression(text)).toThrow(message);
});

it.each([
  ['@every 15m', 'Asia/Kathmandu', '0 */15 * * * *'],
  ['@every 1h', 'Asia/Kolkata', '0 30 * * * *'],
  ['@every 6h', '+01:00', '0 0 1/6 * * *'],
  ['@every 1w from 2026-01-06T09:00', 'Europe/Berlin', '0 0 9 * * TUE'],
  ['@every 6h', 'Europe/Berlin', undefined],
  ['@every 90m', 'UTC', undefined],
  ['@every 1d from 2026-01-06T02:30', 'Europe/Berlin', undefined],
  ['@every 1h from 2028-01-01', 'UTC', undefined],
  ['@at 2028-01-01', 'UTC', undefined],
])('%s in %s has the six-field form %s', (text, zone, expected) => {
  expect(toSixFields(text, parseZone(zone), NOW)).toBe(expected);
  if (expected) expect(slotsOf(expected, zone, NOW, 60)).toEqual(slotsOf(text, zone, NOW, 60));
});

describe('a warning', () => {
  const check = (text, rule = 'wall-clock') => checkCron(parseExpression(text), parseZone('Asia/Tokyo'), NOW, rule);

  it.each([
    ['0 15 10 ? * 2-6', 'Tuesday through Saturday', '0 15 10 ? * MON-FRI'],
    ['15 10 ? * 2-6', 'Tuesday through Saturday', '15 10 ? * MON-FRI'],
    ['0 */90 * * * *', 'once every hour, not every 90 minutes', '@every 90m'],
    ['*/300 * * * * *', 'once every minute', '0 */5 * * * *'],
    ['0 0 */48 * * *', 'once every day', '@every 2d from 2027-01-05T00:00'],
    ['*/45 * * * *', 'only 15 minutes', '@every 45m'],
    ['0 0 9 */14 * *', 'every month', '@every 14d from 2027-01-15T09:00'],
    ['* */5 * * * *', '60 times in a row', '0 */5 * * * *'],
    ['* * 9 * * *', '3,600 times in a row', '0 0 9 * * *'],
    ['* */2 * * *', 'every minute', '0 */2 * * *'],
    ['0 0 9 31 * *', 'Short months', '0 0 9 L * *'],
    ['0 0 9 * * FRI#5', 'Most months', '0 0 9 * * FRIL'],
    ['0 0 9 13 * FRI', 'Both day fields', '0 9 13 * FRI'],
  ])('for %s says "%s", and offers %s, which draws none', (text, words, line) => {
    expect(check(text)).toEqual([{ message: expect.stringContaining(words), fix: { cronExpression: line } }]);
    expect(check(text)[0].message).toContain(`'${line}'`);
    expect(check(line)).toEqual([]);
  });

  it.each(['* * * * * *', '0 * 9-17 * * *', '0 */60 * * * *', '0 5/20 * * * *', '0 0 9-17/5 * * *', '0 0 0 */2 * *'])(
    'is not given for %s',
    (text) => {
      expect(check(text)).toEqual([]);
    },
  );
});
