import { describe, expect, test } from 'vitest';
import { eventually } from '../../support/eventually.js';
import { ManualClock } from '../../support/manual-clock.js';
import { testProcess } from '../../support/servers.js';
import { emptyDatabase, onEachStore, postgresUrl } from '../../support/stores.js';
import {
  driving,
  forkOver,
  heldRequests,
  inline,
  loop,
  outline,
  simple,
  task,
  testEngine,
  unique,
} from './workflows.js';

const SHORT_LEASE = { 'downbeat.engine.lease': '2s' };

onEachStore('the engine across restarts', (store) => {
  test('after kill -9 timers, loops and HTTP calls go on, and no finished task runs again', {
    timeout: 180_000,
  }, async () => {
    const options = { database: await emptyDatabase(store), settings: SHORT_LEASE };
    const { held, call } = await heldRequests();
    const first = await testProcess(options);
    const before = driving(first);
    const looping = await before.run(
      [loop('each', '$.each.iteration < 2', [simple('work')])],
      {},
      { outputParameters: { all: '${each.output}' } },
    );
    await before.work('work', 'COMPLETED', { n: 1 });
    const inHand = await before.take('work');
    const calling = await before.run([call]);
    await expect.poll(() => held.length).toBe(1);
    const napping = await before.run([task('nap', 'WAIT', { duration: '1s' })]);
    await first.kill();

    const after = driving(await testProcess(options));
    expect(await after.poll('work')).toEqual([]);
    await after.reply(inHand, 'COMPLETED', { outputData: { n: 2 } });
    expect((await after.ended(looping)).output.all).toEqual({
      iteration: 2,
      1: { work: { n: 1 } },
      2: { work: { n: 2 } },
    });
    expect((await after.ended(napping)).status).toBe('COMPLETED');
    await expect.poll(() => held.length).toBe(2);
    held[1].end('again');
    expect((await after.ended(calling)).output.response.body).toBe('again');
  });

  test('a call that outlasts its lease on a live node is sent once', async () => {
    const clock = new ManualClock();
    const engine = await testEngine({ store, clock });
    const { held, call } = await heldRequests();
    const id = await engine.run([call]);
    await expect.poll(() => held.length).toBe(1);
    for (const step of [4000, 4000, 4000, 3_600_000]) {
      const { updateTime } = await engine.read(id);
      clock.advance(step);
      await eventually(clock, async () => (await engine.read(id)).updateTime).toBeGreaterThan(updateTime);
    }
    held[0].end('once');
    expect([(await engine.ended(id)).output.response.body, held.length]).toEqual(['once', 1]);
  });

  test('terminating a workflow hangs up on its call', async () => {
    const engine = await testEngine({ store, settings: SHORT_LEASE });
    const { held, call } = await heldRequests();
    const id = await engine.run([call]);
    await expect.poll(() => held.length).toBe(1);
    await engine.delete(`/api/workflow/${id}`);
    await expect.poll(() => held[0].destroyed).toBe(true);
    expect(outline(await engine.read(id))).toEqual(['call CANCELED']);
  });

  test("HTTP tasks keep their definition's concurrency limit, and hold up no others", async () => {
    const engine = await testEngine({ store });
    const [limited, free] = [await heldRequests(), await heldRequests()];
    const name = await engine.define([{ ...limited.call, name: await engine.defineTask({ concurrentExecLimit: 1 }) }]);
    await Promise.all([engine.start(name), engine.start(name)]);
    await expect.poll(() => limited.held.length).toBe(1);
    await engine.run([free.call]);
    await expect.poll(() => free.held.length).toBe(1);
    expect(limited.held).toHaveLength(1);
    limited.held[0].end();
    await expect.poll(() => limited.held.length).toBe(2);
    for (const response of [limited.held[1], free.held[0]]) response.end();
  });

  test('a damaged workflow is set aside, and the timers of the others fire', async () => {
    const clock = new ManualClock();
    const engine = await testEngine({ store, clock });
    const name = await engine.define([task('nap', 'WAIT', { duration: '5s' })]);
    const [damaged, sound] = [await engine.start(name), await engine.start(name)];
    await engine.platform.database.query
      .updateTable('task')
      .set({ state: '{' })
      .where('workflow_id', '=', damaged)
      .execute();
    clock.advance(5000);
    expect((await engine.ended(sound)).status).toBe('COMPLETED');
    const wakeAt = () =>
      engine.platform.database.query
        .selectFrom('workflow')
        .select('wake_at')
        .where('id', '=', damaged)
        .executeTakeFirst();
    await expect.poll(wakeAt).toEqual({ wake_at: clock.now() + 60_000 });
  });
});

describe.skipIf(!postgresUrl)('the engine on two nodes', () => {
  async function twoNodes() {
    const first = await testEngine({ store: 'postgres' });
    return [first, await testEngine({ settings: { 'downbeat.database.url': first.databaseUrl } })];
  }

  /** Workers that poll one node and reply to the other, until `count` tasks are done. Answers with the tasks. */
  async function workAcross(nodes, type, count) {
    const done = [];
    const worker = async (index) => {
      while (done.length < count) {
        for (const taken of await nodes[index % 2].get(`/api/tasks/poll/batch/${type}?count=2&timeout=100`)) {
          done.push(taken);
          await nodes[(index + 1) % 2].reply(taken, 'COMPLETED', { outputData: { ref: taken.referenceTaskName } });
        }
      }
    };
    await Promise.all([0, 1, 2, 3, 4, 5].map(worker));
    return done;
  }

  test('each task of many families is handed out once, and every parent completes', async () => {
    const nodes = await twoNodes();
    const type = unique();
    const child = await nodes[0].define([simple('a', type), simple('b', type)]);
    const parent = await nodes[0].define(forkOver({ forkTaskWorkflow: child, forkTaskInputs: Array(25).fill({}) }));
    const ids = await Promise.all([0, 1, 0].map((node) => nodes[node].start(parent)));
    const done = await workAcross(nodes, type, 150);
    expect(new Set(done.map(({ taskId }) => taskId)).size).toBe(150);
    for (const id of ids) expect(Object.keys((await nodes[1].ended(id)).output)).toHaveLength(25);
  });

  test('a long loop that both nodes carry on has every pass once', async () => {
    const nodes = await twoNodes();
    const type = unique();
    const id = await nodes[0].run([
      loop('each', '$.each.iteration < 25', [
        simple('work', type),
        inline('twice', '$.i * 2', { i: '${each.output.iteration}' }),
      ]),
    ]);
    await workAcross(nodes, type, 25);
    const { tasks } = await nodes[1].ended(id);
    const passes = Array.from({ length: 25 }, (_, index) => [
      index + 1,
      { work: { ref: `work__${index + 1}` }, twice: { result: 2 * index + 2 } },
    ]);
    expect([tasks.length, tasks[0].outputData]).toEqual([51, { iteration: 25, ...Object.fromEntries(passes) }]);
  });

  test('limits and idempotency keys hold across nodes', async () => {
    const nodes = await twoNodes();
    const onBoth = (act) => Promise.all([0, 1, 2, 3, 4, 5].map((index) => act(nodes[index % 2])));
    const type = await nodes[0].defineTask({ concurrentExecLimit: 3 });
    const name = await nodes[0].define([simple('work', type)]);
    const keyed = await onBoth((node) =>
      node.start(name, { idempotencyKey: 'k', idempotencyStrategy: 'RETURN_EXISTING' }),
    );
    expect(new Set(keyed).size).toBe(1);
    await onBoth((node) => node.start(name));
    expect((await onBoth((node) => node.poll(type))).flat()).toHaveLength(3);
  });

  test("a frozen node's call is taken over, and its late result is not accepted", { timeout: 180_000 }, async () => {
    const database = await emptyDatabase('postgres');
    const { held, call } = await heldRequests();
    const frozen = await testProcess({ database, settings: SHORT_LEASE });
    const id = await driving(frozen).run([call]);
    await expect.poll(() => held.length).toBe(1);
    frozen.freeze();
    const other = await testEngine({ settings: { 'downbeat.database.url': database } });
    await expect.poll(() => held.length).toBe(2);
    held[0].end('stale');
    frozen.thaw();
    await frozen.stop();
    expect(outline(await other.read(id))).toEqual(['call IN_PROGRESS']);
    held[1].end('fresh');
    expect((await other.ended(id)).output.response.body).toBe('fresh');
  });
});
