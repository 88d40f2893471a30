import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { systemClock } from '../../src/common/clock.js';
import { builtInHistory } from '../../src/storage/retention/built-in-history.js';
import { testApp } from '../support/app.js';
import { defineWorkflow } from '../support/servers/workload.mjs';
import { onEachStore, testDatabase } from '../support/stores.js';
import { cleanerEngineContract } from './engine-contract.js';
import { cleanerApp, many } from './harness.js';

onEachStore('the built-in engine, as the cleaner needs it', (store) => {
  cleanerEngineContract(async () => {
    const api = await testApp({ store });
    const { database } = api.platform;
    return { api, database, history: builtInHistory(database) };
  });
});

/** Sends one request for each id at staggered moments of a pass, and answers with the status of each. */
async function raceAPass(app, ids, request) {
  const send = async (id, index) => {
    await sleep(index * 2);
    return (await request(id)).status;
  };
  const [statuses] = await Promise.all([Promise.all(ids.toReversed().map(send)), app.pass()]);
  const winners = ids.toReversed().filter((_, index) => statuses[index] < 300);
  expect(statuses.filter((status) => status >= 300 && status !== 404)).toEqual([]);
  return winners.sort();
}

onEachStore('in a race with the cleaner', (store) => {
  it('a retry that is answered keeps its workflow, and one that comes too late gets 404', async () => {
    const app = await cleanerApp(store, { 'retention-days': 0, 'batch-size': 3 }, { clock: systemClock });
    await defineWorkflow(app, 'job', ['work']);
    const ids = await Promise.all(many(40).map(() => app.post('/api/workflow/job', {})));
    await app.post('/api/workflow/bulk/terminate', ids);
    const retried = await raceAPass(app, ids, (id) => app.call('POST', `/api/workflow/${id}/retry`));
    expect(await app.left()).toEqual(retried);
    const polled = await app.get('/api/tasks/poll/batch/work?count=100&timeout=0');
    expect(polled.map((task) => task.workflowInstanceId).sort()).toEqual(retried);
    expect((await app.audit()).totalHits).toBe(ids.length - retried.length);
  });

  it('a hold either wins or gets 404', async () => {
    const app = await cleanerApp(store, { 'batch-size': 3 });
    const workflows = many(40);
    await app.seed(workflows);
    const ids = workflows.map(({ id }) => id);
    const held = await raceAPass(app, ids, (id) => app.call('PUT', `/api/retention/holds/${id}`));
    expect(await app.left()).toEqual(held);
    expect((await app.get('/api/retention/holds')).map(({ workflowId }) => workflowId).sort()).toEqual(held);
  });
});

describe('the built-in index', () => {
  it('counts exactly across its strides, also among equal end times', async () => {
    const database = await testDatabase();
    const row = {
      name: 'n',
      version: 1,
      status: 'FAILED',
      start_time: 0,
      update_time: 0,
      revision: 1,
      state: '',
      input: '',
    };
    await database.insertMany(
      'workflow',
      many(50_010, (index) => ({ ...row, end_time: index < 5 ? 1 : 2 })),
    );
    const { index } = builtInHistory(database);
    expect(await index.countFinished({ from: 2, before: 3 })).toEqual({ count: 50_005, atLeast: false });
  });
});
