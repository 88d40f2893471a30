import moment from 'moment-timezone';
import { describe, expect, it } from 'vitest';
import { localDate, nextSlot, parseCron, parseZone, previousSlot, startOfNextLocalDay } from '../../src/cron/index.js';

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const iso = (instant) => new Date(instant).toISOString().replace('.000', '');

function slotsBetween(cron, zone, from, to, rule) {
  const slots = [];
  const next = (after) => nextSlot(parseCron(cron), parseZone(zone), after, rule);
  for (let slot = next(from); slot < to; slot = next(slot)) slots.push(slot);
  return slots;
}

const around = (cron, zone, date, rule) =>
  slotsBetween(cron, zone, Date.parse(date) - 6 * HOUR, Date.parse(date) + 18 * HOUR, rule).map(iso);

describe('a time that occurs twice', () => {
  it('fires twice by the wall clock, and at the first of the two under once', () => {
    const slots = (rule) => around('0 0 2 * * *', 'Europe/Berlin', '2023-10-29', rule);
    expect(slots('wall-clock')).toEqual(['2023-10-29T00:00:00Z', '2023-10-29T01:00:00Z']);
    expect(slots('once')).toEqual(['2023-10-29T00:00:00Z']);
  });

  it('does not interrupt a quarter-hourly cron under once', () => {
    expect(around('0 */15 * * * *', 'Europe/Berlin', '2023-10-29', 'once')).toHaveLength(95);
  });
});

describe('a time that does not exist', () => {
  const slots = (cron, rule) => around(cron, 'Europe/Zurich', '2022-03-27', rule);

  it('is skipped by the wall clock, and fires as the gap ends under once', () => {
    expect(slots('0 30 2 * * ?', 'wall-clock')).toEqual([]);
    expect(slots('0 30 2 * * ?', 'once')).toEqual(['2022-03-27T01:00:00Z']);
  });

  it('makes one slot with the other skipped times, and with a time that ends the gap', () => {
    expect(slots('0 */15 2 * * *', 'once')).toEqual(['2022-03-27T01:00:00Z']);
    expect(slots('0 0 2,3 * * *', 'once')).toEqual(['2022-03-27T01:00:00Z']);
  });

  it('fires under once even when it is the only time that the cron names', () => {
    const [cron, zone] = [parseCron('0 30 2 ? 3 SUN#2'), parseZone('America/New_York')];
    expect(nextSlot(cron, zone, Date.parse('2027-01-01'))).toBeUndefined();
    expect(iso(nextSlot(cron, zone, Date.parse('2027-01-01'), 'once'))).toBe('2027-03-14T07:00:00Z');
    expect(iso(previousSlot(cron, zone, Date.parse('2027-12-01'), 'once'))).toBe('2027-03-14T07:00:00Z');
  });
});

describe('in every zone', () => {
  const [from, to] = [Date.parse('2027-01-01'), Date.parse('2028-01-01')];

  /** Each week in which the offset changes, widened by two days, with Moment's own reading of the wall clock. */
  const changes = Intl.supportedValuesOf('timeZone').flatMap((timeZone) => {
    const rules = moment.tz.zone(timeZone);
    const local = (instant) => instant - rules.utcOffset(instant) * 60_000;
    const weeks = [];
    for (let at = from; at < to; at += 7 * DAY) {
      if (local(at + 7 * DAY) - local(at) !== 7 * DAY)
        weeks.push({ timeZone, local, from: at - 2 * DAY, to: at + 9 * DAY });
    }
    return weeks;
  });

  it('once fires a daily cron on each day, at the first instant that the wall clock has reached its time', () => {
    expect(changes.length).toBeGreaterThan(200);
    for (const { timeZone, local, from, to } of changes) {
      for (const hour of [23, 0, 1, 2, 3]) {
        const cron = `0 15 ${hour} * * *`;
        const slots = slotsBetween(cron, timeZone, from, to, 'once');
        const expected = slots.map((_, day) => local(slots[0]) + day * DAY);
        const firstToReach = (slot, day) =>
          local(slot) >= expected[day] &&
          [1000, HOUR / 2, HOUR, 2 * HOUR].every((ms) => local(slot - ms) < expected[day]);
        const before = (slot) => previousSlot(parseCron(cron), parseZone(timeZone), slot - 1, 'once');
        expect(slots.length >= 10 && slots.every(firstToReach), `${cron} in ${timeZone}`).toBe(true);
        expect(slots.slice(1).map(before)).toEqual(slots.slice(0, -1));
      }
    }
  }, 60_000);

  it('once keeps a half-hourly cron half an hour apart', () => {
    for (const { timeZone, from, to } of changes) {
      const slots = slotsBetween('0 */30 * * * *', timeZone, from, to, 'once');
      expect(new Set(slots.slice(1).map((slot, index) => slot - slots[index])), timeZone).toEqual(new Set([HOUR / 2]));
    }
  }, 60_000);

  it('a local day starts at the first instant that has its date', () => {
    for (const { timeZone, local, from, to } of changes) {
      const zone = parseZone(timeZone);
      for (let at = from; at < to; at = startOfNextLocalDay(zone, at)) {
        const next = startOfNextLocalDay(zone, at);
        const dates = [iso(local(at)), iso(local(at) + DAY)].map((text) => text.slice(0, 10));
        expect([localDate(zone, next - 1), localDate(zone, next)], timeZone).toEqual(dates);
      }
    }
  }, 60_000);
});

it.each([
  ['America/Sao_Paulo', '2018-11-03T12:00:00Z', '2018-11-04T03:00:00Z', '2018-11-04'],
  ['America/Sao_Paulo', '2018-02-17T12:00:00Z', '2018-02-18T03:00:00Z', '2018-02-18'],
  ['Pacific/Apia', '2011-12-29T22:00:00Z', '2011-12-30T10:00:00Z', '2011-12-31'],
  ['UTC+5', '2027-01-01T19:00:00Z', '2027-01-02T19:00:00Z', '2027-01-03'],
])('in %s, the day after %s starts at %s', (id, instant, start, date) => {
  const next = startOfNextLocalDay(parseZone(id), Date.parse(instant));
  expect([iso(next), localDate(parseZone(id), next)]).toEqual([start, date]);
});
