import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  CronError,
  cronWarnings,
  describeCron,
  nextSlot,
  parseCron,
  parseZone,
  previousSlot,
} from '../../src/cron/index.js';

const NOW = Date.parse('2027-01-04T00:00:00Z');
const utc = parseZone('UTC');

describe('a wrong cron', () => {
  it.each([
    ['60 * * * * *', 'in the seconds field'],
    ['0 */0 * * * *', 'in the minutes field'],
    ['0 0 22-2 * * *', "in the hours field, the range '22-2' runs backwards"],
    ['0 0 0 15w * *', 'in the day-of-month field'],
    ['0 0 0 1 JANUARY *', 'in the month field'],
    ['0 0 0 * * 8', 'in the weekday field'],
    ['0 9 * * MON-FRI', "equivalent is '0 0 9 * * MON-FRI'"],
    ['0 9 * * */2', "equivalent is '0 0 9 * * 0/2'"],
    ['0 9 13 * FRI', 'there is no six-field equivalent'],
    ['0 25 * * *', 'put the seconds first, and note that in the hours field'],
    ['0 0 12 * * ? 2027', "Quartz's seventh field, the year"],
    ['0 0 9 * * MON, WED', 'a list takes no spaces'],
    ['0\t0\t9\t*\t*\t*', 'only a plain space'],
    ['TZ=UTC 0 0 9 * * *', 'the zone is given apart'],
    ['0 0 9\u201317 * * *', String.raw`'9\u201317'`],
    ['@reboot', '@hourly'],
  ])('%j is refused with "%s"', (text, message) => {
    expect(() => parseCron(text)).toThrow(message);
  });

  it('is refused past 1,000 characters', () => {
    expect(() => parseCron(`${'1,'.repeat(500)}1 * * * * *`)).toThrow('at most 1000 characters');
  });
});

describe('a zone', () => {
  it.each([
    ['America/New_Yrok', 'America/New_York'],
    ['europe/berlin', 'Europe/Berlin'],
    ['us/eastern', 'US/Eastern'],
    ['asia/kolkata', 'Asia/Kolkata'],
    ['New York', 'America/New_York'],
    ['EST', 'America/New_York'],
    ['PST', 'America/Los_Angeles'],
    ['utc', 'UTC'],
    ['utc+2', 'UTC+2'],
    [' UTC', 'UTC'],
  ])('%j is refused in favour of %s', (wrong, right) => {
    expect(() => parseZone(wrong)).toThrow(`did you mean '${right}'?`);
  });

  it.each(['+18:01', '+2:00', 'UTC+', '+02:60', '+02:00:30', ''])('%j is refused', (id) => {
    expect(() => parseZone(id)).toThrow(CronError);
  });

  it.each([
    ['Z', '12:00'],
    ['+2', '10:00'],
    ['-0330', '15:30'],
    ['UTC+05:45', '06:15'],
    ['Etc/GMT+5', '17:00'],
    ['US/Pacific', '20:00'],
    ['Asia/Kolkata', '06:30'],
    ['Asia/Calcutta', '06:30'],
    ['Europe/Kyiv', '10:00'],
  ])('%s has noon at %s UTC', (id, time) => {
    expect(parseZone(id).id).toBe(id);
    expect(nextSlot(parseCron('0 0 12 * * *'), parseZone(id), NOW)).toBe(Date.parse(`2027-01-04T${time}Z`));
  });
});

describe('the search', () => {
  it('ends without a slot for a date that does not exist', () => {
    for (const zone of [utc, parseZone('Europe/Paris')]) {
      expect(nextSlot(parseCron('0 0 0 31 4 *'), zone, NOW)).toBeUndefined();
      expect(previousSlot(parseCron('0 0 0 31 4 *'), zone, NOW)).toBeUndefined();
    }
  });

  it('crosses the 40 years between two Mondays that are 29 February', () => {
    const [cron, zone] = [parseCron('0 0 9 29 2 MON'), parseZone('Europe/London')];
    const [earlier, later] = [Date.parse('2072-02-29T09:00Z'), Date.parse('2112-02-29T09:00Z')];
    expect([nextSlot(cron, zone, earlier), previousSlot(cron, zone, later - 1)]).toEqual([later, earlier]);
  });

  it.each([Date.parse('9999-12-31T23:59:59Z'), Number.MAX_SAFE_INTEGER, Number.POSITIVE_INFINITY, Number.NaN])(
    'finds nothing after %d',
    (after) => {
      expect(nextSlot(parseCron('* * * * * *'), parseZone('Asia/Tokyo'), after)).toBeUndefined();
    },
  );
});

it('either refuses random text with a printable message, or can search and describe it', () => {
  const piece = fc.constantFrom(
    ...'* * * ? , - / # L W 0 1 2 5 7 12 31 60 99999999999999999999 SUN fri FEB @ \t'.split(' '),
  );
  const noise = fc.oneof(
    fc.array(piece, { minLength: 1, maxLength: 4 }).map((pieces) => pieces.join('')),
    fc.string({ unit: 'binary', maxLength: 3 }),
  );
  const field = fc.oneof({ arbitrary: fc.constantFrom('*', '1', '2-5'), weight: 4 }, { arbitrary: noise, weight: 1 });
  const zoneId = fc.oneof({ arbitrary: fc.constant('Europe/Paris'), weight: 20 }, { arbitrary: noise, weight: 1 });
  const seen = { accepted: 0, refused: 0 };
  const property = fc.property(fc.array(field, { minLength: 5, maxLength: 7 }), zoneId, (fields, id) => {
    let parsed = [];
    try {
      parsed = [parseCron(fields.join(' ')), parseZone(id)];
    } catch (error) {
      expect(error).toBeInstanceOf(CronError);
      expect(error.message).toMatch(/^[ -~]+$/);
      seen.refused++;
      return;
    }
    const [cron, zone] = parsed;
    expect(nextSlot(cron, zone, NOW) ?? Number.POSITIVE_INFINITY).toBeGreaterThan(NOW);
    expect([describeCron(cron), ...cronWarnings(cron, zone, NOW)].join()).not.toMatch(/undefined|NaN|error/i);
    seen.accepted++;
  });
  fc.assert(property, { seed: 12, numRuns: 4000 });
  expect(Math.min(seen.accepted, seen.refused)).toBeGreaterThan(300);
}, 60_000);
