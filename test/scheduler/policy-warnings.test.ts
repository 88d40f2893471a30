import { expect, it } from 'vitest';
import { timingWarnings } from '../../src/scheduler/plan/timing-warnings.js';

const warningsOf = (policy, cronExpression = '0 9 * * *') =>
  timingWarnings({ cronExpression, cronSchedules: [], zoneId: 'UTC', policy }, Date.UTC(2027, 0, 1));

it.each([
  ['yyyy-MM-dd HH:MM', ['yyyy-MM-dd HH:mm']],
  ['yyyyMMddHHMMss', ['yyyyMMddHHmmss']],
  ["yyyy-MM-dd 'at' hh:mm", ["yyyy-MM-dd 'at' HH:mm"]],
  ["yyyy-'W'WW", ["kkkk-'W'WW"]],
  ["yyyy-MM-dd'T'HH:mm:ssZZ", []],
  ['hh:mm a', []],
  ["kkkk-'W'WW", []],
  ["yyyy/MM/'W'WW", []],
  ["yyyy-'W'", []],
  ['epoch-ms', []],
])('the date pattern %s is corrected to %j', (format, corrections) => {
  const warnings = warningsOf({ inputs: { day: { from: 'slot', format } } });
  expect(warnings.map(({ fix }) => fix.value)).toEqual(corrections);
});

it('warns when jitter can delay a run past its deadline', () => {
  const policy = { succeedWithin: '5m', jitterMaxMs: 600_000 };
  expect(warningsOf(policy)).toMatchObject([{ field: 'policy.succeedWithin' }]);
  expect(warningsOf(policy, '* * * * *')).toEqual([]);
  expect(warningsOf({ ...policy, succeedWithin: '1h' })).toEqual([]);
});
