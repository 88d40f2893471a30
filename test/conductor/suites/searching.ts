/** The cleaner's searches, against a real index. */

import { expect, test } from 'vitest';
import { attachedEngine, NOOP, newWorkflow, runsOf, uniqueName } from '../harness.js';

export function searching(server) {
  const start = (name) => server.api.post('/api/workflow', { name });

  test('paging lists every workflow once, while the listed ones are being deleted', async () => {
    const { history } = await attachedEngine(server.url);
    const name = await newWorkflow(server.api, NOOP);
    const from = Date.now();
    const running = await start(await newWorkflow(server.api));
    const ids = await Promise.all(Array.from({ length: 45 }, () => start(name)));
    const window = { from, before: Date.now() + 1 };
    await expect.poll(() => history.index.countFinished(window)).toEqual({ count: 45, atLeast: false });

    const listed = [];
    for (let page = { ids: [], next: undefined }; listed.length === 0 || page.next; ) {
      page = await history.index.searchArchivableWorkflows(window, 7, page.next);
      listed.push(...page.ids);
      await history.remote.deleteWorkflow(page.ids[0]);
    }
    expect(listed.toSorted()).toEqual([running, ...ids].toSorted());
  });

  test.for(['', ' (a, b) AND c'])('the latest runs of a name ending in %j go by their ends', async (suffix) => {
    const { history } = await attachedEngine(server.url);
    const name = await newWorkflow(server.api, undefined, uniqueName() + suffix);
    const ids = [await start(name), await start(name), await start(name), await start(name)];
    for (const index of [1, 2, 0, 3]) await server.api.delete(`/api/workflow/${ids[index]}`);
    await server.api.post(`/api/workflow/${ids[3]}/restart`);
    await expect.poll(() => history.index.latestFinished(name, ['TERMINATED'], 2)).toEqual([ids[0], ids[2]]);
  });

  test('a deleted workflow leaves the store and the index, and deleting it again is no fault', async () => {
    const { history } = await attachedEngine(server.url);
    const name = await newWorkflow(server.api, NOOP);
    const id = await start(name);
    await expect.poll(() => history.remote.getWorkflow(id)).toMatchObject({ status: 'COMPLETED', tasks: [{}] });
    await history.remote.deleteWorkflow(id);
    await history.remote.deleteWorkflow(id);
    expect(await history.remote.getWorkflow(id)).toBeUndefined();
    expect(await history.remote.getWorkflow('search')).toBeUndefined();
    await expect.poll(() => runsOf(server.api, name)).toEqual([]);
  });
}
