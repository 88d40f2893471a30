/** A client that knows only Downbeat's URL. */

import { expect, test } from 'vitest';
import { testApp } from '../../support/app.js';
import { commandLineOf, folderOf } from '../../support/command-line.js';
import { newWorkflow, recordingLog, uniqueName } from '../harness.js';

export function oneUrl(server) {
  const attached = (settings, options) =>
    testApp({ settings: { 'downbeat.conductor.url': server.url, ...settings }, ...options });

  test('it defines, starts and works a workflow, and deletes it with an audit entry', async () => {
    const app = await attached();
    const task = uniqueName('task');
    const workflowId = await app.post('/api/workflow', { name: await newWorkflow(app, [task]) });
    expect((await app.call('DELETE', `/api/workflow/${workflowId}/remove?archiveWorkflow=false`)).status).toBe(409);

    let polled = [];
    while (polled.length === 0) polled = await app.get(`/api/tasks/poll/batch/${task}?timeout=500`);
    const outputData = { total: 9007199254740993n };
    await app.post('/api/tasks', {
      workflowInstanceId: workflowId,
      taskId: polled[0].taskId,
      status: 'COMPLETED',
      outputData,
    });
    await expect
      .poll(() => app.get(`/api/workflow/${workflowId}`))
      .toMatchObject({ status: 'COMPLETED', output: outputData });

    await app.delete(`/api/workflow/${workflowId}/remove`);
    expect((await server.api.call('GET', `/api/workflow/${workflowId}`)).status).toBe(404);
    expect((await app.get('/api/retention/audit')).results).toMatchObject([{ workflowId, by: 'request' }]);
  });

  test('diff finds nothing after apply, whatever Conductor drops from a definition or fills in', async () => {
    const app = await attached();
    const run = commandLineOf(app.url);
    const [name, ownerEmail] = [uniqueName(), 'team@example.com'];
    const dropped = { label: 'x', tags: [{ key: 'a', value: 'b' }], overwriteTags: true, accessPolicy: { OWNER: 'b' } };
    const task = { name, ownerEmail, retryCount: 2, ...dropped };
    const filledIn = {
      rateLimitConfig: { rateLimitKey: 'k', concurrentExecLimit: 3 },
      inputSchema: { name: 'input', type: 'JSON', data: { type: 'object' } },
    };
    const workflow = {
      name,
      ownerEmail,
      ...dropped,
      // 3.15 has neither feature, and diff shows that they are not in effect.
      ...(server.version === '3.15.0' ? {} : filledIn),
      tasks: [{ name, taskReferenceName: 't', label: 'y', taskDefinition: task }],
    };
    const files = (more = {}) => [
      folderOf({ 'a.json': JSON.stringify([task, { ...workflow, ...more }]) }),
      '--owner',
      'a',
    ];
    await run.ok('apply', ...files());
    await run.ok('diff', ...files());
    const { code, stdout } = await run('diff', ...files({ description: 'New' }));
    expect([code, stdout.match(/^[+-].*/gm)]).toEqual([7, ['+ description: New']]);
  });

  test('a held workflow survives every way of deleting, and is not terminated by one', async () => {
    const app = await attached();
    const name = await newWorkflow(app);
    const [held, free] = [await app.post('/api/workflow', { name }), await app.post('/api/workflow', { name })];
    await app.put(`/api/retention/holds/${held}`);
    expect(await app.delete('/api/workflow/bulk/terminate-remove', [held, free])).toEqual({
      bulkSuccessfulResults: [free],
      bulkErrorResults: { [held]: expect.stringContaining('hold') },
    });
    expect((await app.get(`/api/workflow/${held}`)).status).toBe('RUNNING');
    expect((await app.get('/api/retention/audit')).results).toMatchObject([{ workflowId: free }]);

    await app.delete(`/api/workflow/${held}`);
    const ways = ['/remove', '/remove/', '/remove;x', ';x/remove', '/%72emove', '//remove', '/terminate-remove'];
    for (const path of [
      ...ways.map((way) => held + way),
      'bulk/remove',
      'bulk;x/remove',
      `${held.toUpperCase()}/remove`,
    ]) {
      await app.call('DELETE', `/api/workflow/${path}?archiveWorkflow=false`, [held]);
      expect((await server.api.call('GET', `/api/workflow/${held}`)).status, path).toBe(200);
    }
  });

  // Only these stacks run Conductor's own scheduler.
  if (!server.isSelfContained) return;

  test("start-up names the version, and the schedules that Conductor's own scheduler holds too", async () => {
    const first = await attached();
    const schedule = (name) => ({ name, cronExpression: '0 0 0 29 2 *', startWorkflowRequest: { name: 'flow' } });
    const [twin, ours, theirs] = [uniqueName(), uniqueName(), uniqueName()];
    for (const name of [twin, ours]) await first.post('/api/scheduler/schedules', schedule(name));
    for (const name of [twin, theirs]) await server.api.post('/api/scheduler/schedules', schedule(name));
    await first.stop();

    const log = recordingLog();
    await attached({ 'downbeat.database.url': first.databaseUrl }, { log });
    await expect
      .poll(() => log.lines.filter((line) => line.twins))
      .toMatchObject([{ level: 'warn', scheduleName: twin }]);
    expect(log.lines).toContainEqual(expect.objectContaining({ conductorVersion: server.version }));
  });
}
