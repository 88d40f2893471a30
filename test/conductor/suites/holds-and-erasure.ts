/** Named holds, the archive, confirmed passes and erasure, on the real Conductor. */

import { expect, test } from 'vitest';
import { scratchFolder } from '../../support/stores.js';
import { attachedCleaner, calling, NOOP, newWorkflow, remaining, runsOf, uniqueName } from '../harness.js';

const allCompleted = (api, name, count) =>
  expect
    .poll(async () => (await runsOf(api, name)).map(({ status }) => status), { interval: 300 })
    .toEqual(Array(count).fill('COMPLETED'));

export function holdsAndErasure(server) {
  test('a confirmed pass archives task logs, and leaves what a hold on its schedule keeps', async () => {
    const { api } = server;
    const app = await attachedCleaner(server.url, { 'archive-directory': scratchFolder(), 'retention-days': 36_500 });
    const task = uniqueName('task');
    const name = await newWorkflow(api, [task]);
    await app.put('/api/retention/legal-holds/audit', { reason: 'Audit', schedule: name });
    await app.post('/api/scheduler/schedules', { name, cronExpression: '0 0 0 1 1 *', startWorkflowRequest: { name } });
    await app.post(`/api/scheduler/schedules/${name}/run`);
    const free = await api.post('/api/workflow', { name, correlationId: 'order-1' });
    for (let done = 0; done < 2; done++) {
      const [{ taskId, workflowInstanceId }] = await api.get(`/api/tasks/poll/batch/${task}?count=1&timeout=5000`);
      await api.post('/api/tasks', {
        taskId,
        workflowInstanceId,
        status: 'COMPLETED',
        logs: [{ log: 'Charged', createdTime: Date.now() }],
      });
      await expect.poll(() => api.get(`/api/tasks/${taskId}/log`)).toHaveLength(1);
    }
    await allCompleted(api, name, 2);

    const rules = [{ workflow: name, days: 0 }];
    expect(await app.post('/api/retention/rules/preview', rules)).toMatchObject({ newlyDeletable: 1 });
    await app.put('/api/retention/rules', rules);
    const dryRun = await app.post('/api/retention/runs?wait=true&dryRun=true');
    const report = await app.post(`/api/retention/runs?wait=true&confirm=${dryRun.id}`);
    expect(report).toMatchObject({ state: 'COMPLETED', deleted: 1, keptByReason: { held: 1 } });
    expect(report.outOfReach.join()).toContain('task log');
    expect(await app.get(`/api/retention/archive/${free}`)).toMatchObject({
      tasks: [{ logs: [{ log: 'Charged' }] }],
      archived: { correlationId: 'order-1' },
    });
  }, 120_000);

  test.each(['customer-', 'Müller, "J" #'])(
    'an erasure finds the correlation id %s…, and holds win',
    async (prefix) => {
      const { api } = server;
      const app = await attachedCleaner(server.url, { enabled: false });
      const child = await newWorkflow(api, NOOP);
      const name = await newWorkflow(api, calling(child));
      const correlationId = uniqueName(prefix);
      const start = (id) => api.post('/api/workflow', { name, correlationId: id });
      const ids = [await start(correlationId), await start(correlationId), await start(`${correlationId}0`)];
      await allCompleted(api, name, 3);
      await app.put('/api/retention/legal-holds/case', { reason: 'Dispute', workflowIds: [ids[1]] });

      const report = await app.post('/api/retention/erasures', { reason: 'Request 14', correlationId });
      expect(report).toMatchObject({
        erased: 2,
        notReached: expect.arrayContaining([expect.objectContaining({ kind: 'held', id: ids[1] })]),
      });
      expect(await remaining(api, [...ids, ...report.workflowIds])).toEqual(ids.slice(1));
      const { results } = await app.get('/api/retention/audit');
      expect(results.map(({ by, correlationId }) => [by, correlationId])).toEqual(
        Array(2).fill(['erasure', undefined]),
      );
    },
    120_000,
  );
}
