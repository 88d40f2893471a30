import { expect, test } from 'vitest';
import { testProcess } from '../support/servers.js';

const API = '/api/scheduler';

test('bulk edits of schedules that together exceed the heap succeed', async () => {
  const server = await testProcess({ nodeFlags: ['--max-old-space-size=160'] });
  const names = Array.from({ length: 200 }, (_, index) => `large-${index}`);
  const startWorkflowRequest = { name: 'large', input: { text: 'x'.repeat(1e6) } };
  for (const name of names)
    await server.post(`${API}/schedules`, { name, cronExpression: '@at 2099-01-01T00:00', startWorkflowRequest });

  const everyName = { bulkSuccessfulResults: names, bulkErrorResults: {} };
  expect(await server.put(`${API}/bulk/pause`, names)).toEqual(everyName);
  expect(await server.put(`${API}/bulk/resume`, names)).toEqual(everyName);
  expect(await server.post(`${API}/bulk/delete`, names)).toEqual(everyName);
}, 300_000);
