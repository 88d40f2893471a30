/** Real processes: alerts through kill -9, on two nodes. */

import { expect, test } from 'vitest';
import { testProcess } from '../support/servers.js';
import { emptyDatabase, onEachStore } from '../support/stores.js';
import { testChannels } from './receivers.js';
import { defineJobs, SCHEDULES, scheduleOf, work } from './world.js';

onEachStore('alerts and kill -9', (store) => {
  test('a message that was being sent comes again under the same id, and nodes do not double the others', async () => {
    const { hook, pager, settings } = await testChannels();
    const database = await emptyDatabase(store);
    const node = await testProcess({ database, settings });
    await defineJobs(node, 'job');
    await node.post(
      SCHEDULES,
      scheduleOf('nightly', { alertChannels: ['default'] }, { cronExpression: '0 0 2 29 2 *' }),
    );
    hook.answer = () => 'hang';
    await node.post(`${SCHEDULES}/nightly/run`);
    await work(node, 'job', 'FAILED');
    await expect.poll(() => hook.attempts.length).toBe(1);
    await node.kill();

    hook.answer = () => undefined;
    const nodes = await Promise.all(
      Array.from({ length: store === 'sqlite' ? 1 : 2 }, () => testProcess({ database, settings })),
    );
    const names = Array.from({ length: 8 }, (_, index) => `hung-${index}`);
    const at = `@at ${new Date(Date.now() + 3000).toISOString().slice(0, 19)}`;
    const policy = { succeedWithin: '1s', alertChannels: ['pager'] };
    await nodes[0].post(
      '/api/scheduler/bulk/save',
      names.map((name) => scheduleOf(name, policy, { cronExpression: at })),
    );

    await expect.poll(() => hook.accepted).toEqual([hook.attempts[0].body]);
    await expect.poll(() => pager.accepted.map(({ payload }) => payload.component).sort()).toEqual(names);
    const { results } = await nodes.at(-1).get('/api/alerts?type=deadline-missed');
    expect(results.map(({ occurrences }) => occurrences)).toEqual(names.map(() => 1));
    expect([node, ...nodes].map((one) => one.output()).join()).not.toMatch(/s3cret|r0uting|whsec/);
  });
});
