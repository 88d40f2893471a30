import { expect, test } from 'vitest';
import { testApp } from '../support/app.js';
import { ManualClock } from '../support/manual-clock.js';
import { textOf } from './pages.js';

const FRIDAY = '2027-01-08T08:00:10Z';
const NEXT_TWO = {
  'Every 30 seconds': ['08T08:00:30', '08T08:01:00'],
  'Every 5 minutes': ['08T08:05:00', '08T08:10:00'],
  'Every hour': ['08T09:00:00', '08T10:00:00'],
  'Every 90 minutes': ['08T09:00:00', '08T10:30:00'],
  'Every other Tuesday at 09:00': ['19T09:00:00', '02T09:00:00'],
  'Daily at 09:00': ['08T09:00:00', '09T09:00:00'],
  'Weekdays at 09:00': ['08T09:00:00', '11T09:00:00'],
};

test('a schedule with each of the common crons has the slots that the page says', async () => {
  const app = await testApp({ clock: new ManualClock(FRIDAY) });
  const table = textOf('docs/reference/cron.md').match(/## Common crons.*?##/s)[0];
  const found = {};
  for (const [, cronExpression, meaning] of table.matchAll(/^\| `(.*)` \| (.*) \|$/gm)) {
    await app.post('/api/scheduler/schedules', { name: 'job', cronExpression, startWorkflowRequest: { name: 'job' } });
    const times = await app.get('/api/scheduler/schedules/job/next-execution-times?count=2');
    found[meaning] = times.map((time) => new Date(time).toISOString().slice(8, 19));
  }
  expect(found).toEqual(NEXT_TWO);
});
