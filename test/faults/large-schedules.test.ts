import { expect, test } from 'vitest';
import { testProcess } from '../support/servers.js';

const API = '/api/scheduler';

test('bulk edits and a change of calendar reach schedules that together exceed the heap', async () => {
  const server = await testProcess({ nodeFlags: ['--max-old-space-size=160'] });
  const names = Array.from({ length: 200 }, (_, index) => `large-${index}`);
  const startWorkflowRequest = { name: 'large', input: { text: 'x'.repeat(1e6) } };
  const timing = {
    cronExpression: '@at 2099-01-02T00:00',
    policy: { excludeCalendars: ['off'], onExcluded: 'previous' },
  };
  await server.put(`${API}/calendars/off`, { dates: [] });
  for (const name of names) await server.post(`${API}/schedules`, { name, ...timing, startWorkflowRequest });

  await server.put(`${API}/calendars/off`, { dates: ['2099-01-02'] });
  expect((await server.get(`${API}/schedules/large-99`)).nextRunTime).toBe(Date.UTC(2099, 0, 1));

  const everyName = { bulkSuccessfulResults: names, bulkErrorResults: {} };
  expect(await server.put(`${API}/bulk/pause`, names)).toEqual(everyName);
  expect(await server.put(`${API}/bulk/resume`, names)).toEqual(everyName);
  expect(await server.post(`${API}/bulk/delete`, names)).toEqual(everyName);
}, 300_000);
