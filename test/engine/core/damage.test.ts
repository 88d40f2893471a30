import { expect, test } from 'vitest';
import { ManualClock } from '../../support/manual-clock.js';
import { onEachStore } from '../../support/stores.js';
import { simple, subWorkflow, testEngine, unique } from './workflows.js';

/** Overwrites the state of a workflow or of its one task, and answers with a function that restores it. */
async function damage({ platform }, table, id, state) {
  const { query } = platform.database;
  const key = table === 'task' ? 'workflow_id' : 'id';
  const sound = await query.selectFrom(table).select('state').where(key, '=', id).executeTakeFirstOrThrow();
  const write = (values) => query.updateTable(table).set(values).where(key, '=', id).execute();
  await write({ state });
  return () => write(sound);
}

onEachStore('a damaged workflow', (store) => {
  test('at the head of a queue holds up no other, and goes on once it is restored', async () => {
    const clock = new ManualClock();
    const engine = await testEngine({ store, clock });
    for (const [table, state] of [
      ['task', '{'],
      ['workflow', '{'],
      ['workflow', '{}'],
    ]) {
      const type = unique();
      const name = await engine.define([simple('work', type)]);
      const [damaged, sound] = [await engine.start(name, { priority: 9 }), await engine.start(name)];
      const restore = await damage(engine, table, damaged, state);
      expect(await engine.poll(type)).toMatchObject([{ workflowInstanceId: sound }]);
      expect(await engine.poll(type)).toEqual([]);
      await expect(engine.read(damaged)).rejects.toThrow(`Workflow ${damaged} is damaged`);
      const { results } = await engine.get(`/api/workflow/search?query=workflowType=${name}`);
      expect(results.map(({ workflowId }) => workflowId)).toContain(sound);

      await restore();
      clock.advance(60_000);
      await engine.work(type);
      expect((await engine.ended(damaged)).status).toBe('COMPLETED');
    }
  });

  test('can be terminated with its family, and then removed', async () => {
    const engine = await testEngine({ store });
    const type = unique();
    const parent = await engine.run([subWorkflow('call', await engine.define([simple('work', type)]))]);
    const child = (await engine.read(parent)).tasks[0].subWorkflowId;
    await damage(engine, 'workflow', child, '{');
    await engine.delete(`/api/workflow/${parent}`);
    expect([await engine.statusOf(parent), await engine.poll(type)]).toEqual(['TERMINATED', []]);
    await engine.delete(`/api/workflow/${parent}/remove`);
    await expect(engine.read(child)).rejects.toThrow('No such workflow');
  });
});
