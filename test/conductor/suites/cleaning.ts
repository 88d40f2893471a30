/** Passes over workflows that have just ended, where the index misleads or cannot keep up. */

import { expect, test } from 'vitest';
import { REQUESTS_AT_ONCE } from '../../../src/retention/remote-families.js';
import { faultyGateway } from '../../support/faulty-gateway.js';
import { attachedCleaner, completedRuns, NOOP, newWorkflow, remaining, runsOf, uniqueName } from '../harness.js';

const KEEP_THREE = { days: 0, keepLatest: 3 };

export function cleaning(server) {
  const { hasSearchServer } = server;

  async function fiveRuns(suffix = '') {
    const prefix = uniqueName();
    const ids = await completedRuns(server.api, await newWorkflow(server.api, NOOP, prefix + suffix), 5);
    return { ids, workflow: `${prefix}*` };
  }

  test('keepLatest keeps three of a name in any script, and cleans the rest', async () => {
    const app = await attachedCleaner(server.url, { 'batch-size': 1 });
    const names = await Promise.all(['prüfung', '検査 の 実行', ' (a, b) AND c'].map(fiveRuns));
    await app.pass(names.map(({ workflow }) => ({ workflow, ...KEEP_THREE })));
    for (const { ids } of names) expect(await remaining(server.api, ids)).toEqual(ids.slice(2));
  });

  test.for([
    [
      'limits those without a start time to the future',
      (query) => (query.includes('startTime>') ? query : `${query} AND startTime>9000000000000`),
    ],
    ['finds nothing by name', (query) => query.replace('workflowType="', 'workflowType="x')],
  ])('keepLatest keeps three behind a gateway whose search %s', async ([, rewrite]) => {
    const gateway = await faultyGateway(server.origin);
    gateway.faultFor = ({ path, url }) =>
      path === '/api/workflow/search' && {
        url: url.replace(/(?<=query=)[^&]*/, (query) => encodeURIComponent(rewrite(decodeURIComponent(query)))),
      };
    const { ids, workflow } = await fiveRuns();
    await (await attachedCleaner(gateway.url)).pass([{ workflow, ...KEEP_THREE }]);
    expect(await remaining(server.api, ids)).toEqual(ids.slice(2));
  });

  test.for([0, 3])(
    'keepLatest leaves the next three when the latest are deleted in Conductor during a pass, with %i slow reads',
    async (slowReads) => {
      const gateway = await faultyGateway(server.origin);
      const name = await newWorkflow(server.api, NOOP);
      const ids = await completedRuns(server.api, name, 12);
      const idIn = ({ path }) => ids.find((id) => path.includes(id));
      const removeLatest = () =>
        Promise.all(ids.slice(-3).map((id) => server.api.delete(`/api/workflow/${id}/remove?archiveWorkflow=false`)));
      const slow = new Set(ids.slice(0, slowReads));
      let removed: Promise<unknown> | undefined;
      gateway.faultFor = (request) => {
        if (request.method === 'DELETE') removed ??= removeLatest();
        return { until: slow.delete(idIn(request)) ? 1000 : removed };
      };
      const app = await attachedCleaner(gateway.url);
      await app.pass([{ workflow: name, ...KEEP_THREE }]);
      // The first deletes were already checked when the latest runs went. They follow the order of Conductor's answers.
      const deletes = gateway.requests.filter(({ method }) => method === 'DELETE');
      const firstDeleted = deletes.slice(0, REQUESTS_AT_ONCE).map(idIn);
      const others = ids.slice(0, -3).filter((id) => !firstDeleted.includes(id));
      const left = await remaining(server.api, ids);
      expect(left.slice(-3)).toEqual(others.slice(-3));
    },
  );

  // SQLite's index removes entries at once.
  if (server.index !== 'sqlite')
    test('workflows of many tasks leave nothing in the index', { timeout: 180_000 }, async () => {
      const tasks = Array.from({ length: 20 }, (_, index) => ({ name: `step_${index}`, type: 'NOOP' }));
      const name = await newWorkflow(server.api, tasks);
      // One after the other, because Conductor can fail to index the tasks of workflows that run at once.
      const ids = await completedRuns(server.api, name, 8);
      const taskIds = (await server.api.get(`/api/workflow/${ids.at(-1)}`)).tasks.map(({ taskId }) => taskId);
      const listedTasks = async () => {
        const query = hasSearchServer ? `workflowType="${name}"` : `taskId IN (${taskIds})`;
        return (await server.api.get(`/api/tasks/search?size=500&query=${encodeURIComponent(query)}`)).results.length;
      };
      await expect.poll(listedTasks).toBe(hasSearchServer ? 160 : 20);
      const report = await (await attachedCleaner(server.url)).pass([{ workflow: name, days: 0 }]);
      expect(report).toMatchObject({ state: 'COMPLETED', deleted: 8 });
      expect([await runsOf(server.api, name), await listedTasks()]).toEqual([[], 0]);
    });

  test('the doctor finds no problem, and changes nothing', async () => {
    await completedRuns(server.api, await newWorkflow(server.api, NOOP), 2);
    const gateway = await faultyGateway(server.origin);
    const { checks } = await (await attachedCleaner(gateway.url)).get('/api/doctor');
    expect(checks.filter(({ status }) => status === 'problem')).toEqual([]);
    expect(checks.filter(({ name }) => /^(Index|Sorting|Time bounds)$/.test(name))).toMatchObject(
      Array(3).fill({ status: 'ok' }),
    );
    expect(gateway.requests.filter(({ method, path }) => method !== 'GET' && !path.endsWith('/correlated'))).toEqual(
      [],
    );
  });
}
