import { expect, test } from 'vitest';
import { testApp } from '../../support/app.js';
import { onEachStore } from '../../support/stores.js';

const WORKFLOWS = '/api/metadata/workflow';
const TASKS = '/api/metadata/taskdefs';
const tasks = [{ name: 'a', taskReferenceName: 'a' }];

onEachStore('the metadata routes', (store) => {
  const start = async () => {
    const app = await testApp({ store });
    return { ...app, status: async (...request) => (await app.call(...request)).status };
  };

  test('fill in defaults, take null for absent, and echo everything else unchanged', async () => {
    const app = await start();
    const name = 'a/b %+ ü';
    const odd = { id: 9007199254740993n, text: 'a\0\ud800' };
    await app.post(WORKFLOWS, {
      name,
      version: null,
      inputSchema: { type: 'JSON' },
      tasks: [{ ...tasks[0], optional: null, cacheConfig: { key: 'k' }, inputParameters: { ...odd, unset: null } }],
    });
    expect(await app.get(`${WORKFLOWS}/${encodeURIComponent(name)}`)).toMatchObject({
      name,
      version: 1,
      timeoutPolicy: 'ALERT_ONLY',
      inputSchema: { type: 'JSON' },
      tasks: [{ type: 'SIMPLE', optional: false, cacheConfig: { key: 'k' }, inputParameters: { ...odd, unset: null } }],
    });
  });

  test('create, list and delete versions of workflows', async () => {
    const app = await start();
    await app.post(WORKFLOWS, { name: 'w', tasks });
    expect(await app.status('POST', WORKFLOWS, { name: 'w', tasks })).toBe(409);
    await app.post(`${WORKFLOWS}?overwrite=True`, { name: 'w', description: 'new', tasks });
    expect(
      await app.put(WORKFLOWS, [
        { name: 'w', version: 2, tasks },
        { name: 'v', tasks },
      ]),
    ).toEqual({
      bulkSuccessfulResults: ['w', 'v'],
      bulkErrorResults: {},
    });

    const both = [{ version: 1 }, { version: 2 }];
    expect(await app.get(`${WORKFLOWS}/w?version=1`)).toMatchObject({ description: 'new' });
    expect(await app.get(WORKFLOWS)).toMatchObject([{ name: 'v' }, ...both]);
    expect(await app.get(`${WORKFLOWS}/latest-versions`)).toMatchObject([{ name: 'v' }, { name: 'w', version: 2 }]);
    expect(await app.get(`${WORKFLOWS}/names`)).toEqual(['v', 'w']);
    expect(await app.get(`${WORKFLOWS}/names-and-versions`)).toMatchObject({ w: both });
    expect(await app.get(`${WORKFLOWS}/w/versions`)).toMatchObject(both);

    await app.delete(`${WORKFLOWS}/w/2`);
    expect(await app.status('DELETE', `${WORKFLOWS}/w/2`)).toBe(404);
    expect(await app.status('GET', `${WORKFLOWS}/w?version=2`)).toBe(404);
  });

  test('save nothing of a request with a mistake in it, nor of one that only validates', async () => {
    const app = await start();
    const { status, body } = await app.call('PUT', WORKFLOWS, [
      { name: 'good', tasks },
      { name: 'bad', tasks: [...tasks, ...tasks] },
    ]);
    expect([status, body.validationErrors[0].path]).toEqual([400, '1.tasks.1.taskReferenceName']);
    expect(await app.status('POST', `${WORKFLOWS}/validate`, { name: 'good', tasks })).toBe(200);
    expect(await app.status('POST', `${WORKFLOWS}/validate`, { name: 'names', tasks })).toBe(400);
    expect(await app.status('POST', TASKS, [{ name: 'good' }, { name: 'bad', timeoutSeconds: 10 }])).toBe(400);
    expect([await app.get(WORKFLOWS), await app.get(TASKS)]).toEqual([[], []]);
  });

  test('update only a task definition that exists', async () => {
    const app = await start();
    expect(await app.status('PUT', TASKS, { name: 't' })).toBe(404);
    await app.post(TASKS, [{ name: 't' }]);
    await app.put(TASKS, { name: 't', retryCount: 0 });
    expect(await app.get(TASKS)).toMatchObject([
      { retryCount: 0, retryDelaySeconds: 60, responseTimeoutSeconds: 3600 },
    ]);
    await app.delete(`${TASKS}/t`);
    expect(await app.status('GET', `${TASKS}/t`)).toBe(404);
  });

  test("keep a definition's tags for as long as it exists", async () => {
    const app = await start();
    const path = `${WORKFLOWS}/w/tags`;
    expect(await app.status('PUT', path, [])).toBe(404);
    await app.post(WORKFLOWS, { name: 'w', tasks });
    await app.put(path, [
      { key: 'team', value: 'a' },
      { key: 'tier', value: '1' },
    ]);
    await app.post(path, { key: 'team', value: 'b' });
    await app.delete(path, { key: 'tier', value: '1' });
    expect(await app.status('POST', path, { key: 'w', value: 5, type: 'RATE_LIMIT' })).toBe(400);
    expect(await app.get(path)).toEqual([{ key: 'team', value: 'b' }]);
    await app.delete(`${WORKFLOWS}/w/1`);
    await app.post(WORKFLOWS, { name: 'w', tasks });
    expect(await app.get(path)).toEqual([]);
  });
});
