import { expect, test } from 'vitest';
import { testApp } from '../support/app.js';
import { defineWorkflow } from '../support/servers/workload.mjs';
import { onEachStore } from '../support/stores.js';
import { runStory } from './run-story.js';

onEachStore('the run history on the built-in engine', (store) => {
  test('follows a run through failure, retry, deletion and rerun, and limits runs', async () => {
    await runStory(await testApp({ store }));
  });

  test('a repeated backfill request starts one, whose outcomes show runs that end at once or cannot start', async () => {
    const app = await testApp({ store });
    await defineWorkflow(app, 'completed', [{ name: 'nothing', type: 'NOOP' }]);
    for (const name of ['completed', 'not-started']) {
      const path = `/api/scheduler/schedules/${name}/backfill`;
      await app.post('/api/scheduler/schedules', {
        name,
        cronExpression: '0 0 0 1 1 *',
        startWorkflowRequest: { name },
      });
      const request = { from: '2001-01-01T00:00:00Z', to: '2016-01-01T00:00:00Z' };
      await Promise.all([1, 2].map(() => app.call('POST', path, request, { 'Idempotency-Key': 'once' })));
      await expect.poll(() => app.get(path)).toMatchObject([{ state: 'COMPLETED', outcomes: { [name]: 16 } }]);
    }
  });
});
