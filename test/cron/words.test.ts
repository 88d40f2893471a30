import { describe, expect, it } from 'vitest';
import { cronWarnings, describeCron, parseCron, parseZone } from '../../src/cron/index.js';

it.each([
  ['0 0 9 * * MON-FRI', 'At 09:00, only on Monday through Friday'],
  ['@daily', 'At 00:00, every day'],
  ['*/10 * * * * *', 'Every 10 seconds'],
  ['0 */15 9-17 * * *', 'Every 15 minutes, between 09:00 and 17:59'],
  ['0 */90 * * * *', 'Every hour'],
  ['0 */45 * * * *', 'At 0 and 45 minutes past the hour'],
  ['15 0,30 9 * * *', 'At 09:00:15 and 09:30:15, every day'],
  ['*/5 0 9 * * *', 'Every 5 seconds, during the minute from 09:00'],
  ['0 0 9 13 * FRI', 'At 09:00, on day 13 of the month, but only if that is Friday'],
  ['0 30 17 ? * 2#3', 'At 17:30, only on the third Tuesday of the month'],
  ['0 0 9 * * 1/2', 'At 09:00, only on Monday, Wednesday, Friday and Sunday'],
  ['0 0 9 * * 7/2', 'At 09:00, only on Sunday'],
  ['0 0 9 ? * 0L', 'At 09:00, only on the last Sunday of the month'],
  ['0 0 9 1,L 1-3,6 *', 'At 09:00, on day 1 and the last day of the month, only in January through March and June'],
  ['0 0 9 L-3 * *', 'At 09:00, on the day 3 days before the last day of the month'],
  ['0 0 9 LW,15W * *', 'At 09:00, on the last weekday and the weekday nearest day 15 of the month'],
])('%s reads "%s"', (text, words) => {
  expect(describeCron(parseCron(text))).toBe(words);
});

describe('the warnings', () => {
  const warnings = (text, zone = 'UTC', rule = 'wall-clock', after = '2022-01-01') =>
    cronWarnings(parseCron(text), parseZone(zone), Date.parse(after), rule);

  it('name the next skipped and doubled times, unless the rule is once', () => {
    expect(warnings('0 30 2 * * ?', 'Europe/Zurich')).toEqual([
      expect.stringMatching(/^02:30 on 2022-03-27 does not exist in Europe\/Zurich.* That run is skipped/),
      expect.stringMatching(/^02:30 on 2022-10-30 occurs twice in Europe\/Zurich.* It runs twice/),
    ]);
    expect(warnings('0 30 2 * * ?', 'Europe/Zurich', 'once')).toEqual([]);
  });

  it('look past a change that has just happened, and years ahead for a rare cron', () => {
    expect(warnings('0 30 2 * * ?', 'Europe/Zurich', 'wall-clock', '2022-03-27T02:00Z')[0]).toContain('2023-03-26');
    expect(warnings('0 30 2 10 3 *', 'America/New_York')).toEqual([expect.stringContaining('2024-03-10')]);
  });

  it.each([
    ['0 0 0 31 * *', 'February, April, June, September and November'],
    ['0 0 0 15,30 * *', 'day 30: that run is skipped in February.'],
    ['0 0 0 29W * *', 'February (except in leap years)'],
    ['0 0 0 L-30 1-4 *', 'February and April'],
    ['0 0 0 * * FRI#5', 'Most months lack the fifth Friday'],
    ['0 0 9 13 * FRI', 'Both day fields are set'],
    ['0 30 17 ? * 2#3', "'2#3' means the third Tuesday of the month: 1 is Monday here, but Sunday in Quartz"],
    ['0 0 9 ? * 2-6', 'Tuesday through Saturday'],
  ])('for %s say "%s"', (text, words) => {
    expect(warnings(text)).toEqual([expect.stringContaining(words)]);
  });

  it.each(['0 0 9 * * 1-5', '0 0 9 ? * MON#2', '0 */15 * * * *', '0 0 9 28-31 * *', '0 0 9 31 1,3 *', '0 0 9 L * ?'])(
    'are silent for %s',
    (text) => {
      expect(warnings(text, 'America/New_York')).toEqual([]);
    },
  );
});
