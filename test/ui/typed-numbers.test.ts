import { expect, it } from 'vitest';
import { durationInWords, readDuration } from '../../ui/src/components/typed-numbers.js';

it.each([
  ['1,000', 1000],
  ['1,095', 1095],
  [' 1 095 ', 1095],
  ['0.125', 0.125],
  ['１０', 10],
  ['1 Year', 365],
  ['1y, 2 weeks and 12h', 379.5],
  ['1,000 days', 1000],
])('"%s" is read as %d days', (text, value) => {
  expect(readDuration(text, 'day')).toEqual({ value });
});

it.each([
  '1.000',
  '1,5',
  '0,500',
  '1 2',
  '1e3',
  '0x10',
  '6 months',
  '6m',
  '1 yeer',
  'year',
  '1d 12',
  '-1 day',
  '1.2.3',
])('"%s" is refused as a number of days', (text) => {
  expect(readDuration(text, 'day')).toEqual({ problem: expect.any(String) });
});

it('puts a duration into exact words', () => {
  expect(durationInWords(400.5, 'day')).toBe('1 year 35 days 12 hours');
  expect(durationInWords(90.5, 'second')).toBe('1 minute 30.5 seconds');
});
