/** Removal without transactions, led over the built-in engine's tables so that faults can be placed exactly. */

import { describe, expect, it } from 'vitest';
import { MINUTE } from '../../src/common/clock.js';
import { Unavailable } from '../../src/common/errors.js';
import { StepwiseExecutions } from '../../src/retention/stepwise-executions.js';
import { deleteWorkflows } from '../../src/storage/engine/delete-workflows.js';
import { readWorkflows } from '../../src/storage/engine/read-workflows.js';
import { retentionStores } from '../../src/storage/retention/stores.js';
import { ManualClock } from '../support/manual-clock.js';
import { onEachStore, testDatabase } from '../support/stores.js';
import { idsIn, seed } from './harness.js';

const CLEANER = { by: 'cleaner', actor: '', passId: 'first', archive: 'copy.jsonl.gz' };

async function summarise(outcomes) {
  const all = [];
  for await (const { deleted, obstacle } of outcomes) all.push(obstacle?.reason ?? deleted.length);
  return all;
}

async function setUp(store = 'sqlite') {
  const clock = new ManualClock();
  const database = await testDatabase(store, { clock });
  await seed(database, [{ id: 'top' }, { id: 'mid', parent: 'top' }, { id: 'low', parent: 'mid' }]);
  const hooks = { beforeRead: (_id) => {}, beforeDelete: (_id) => {}, afterDelete: (_id) => {} };
  const remote = {
    async getWorkflow(id) {
      await hooks.beforeRead(id);
      const [workflow] = await readWorkflows(database, [id]);
      return workflow && { ...workflow, tasks: [{ subWorkflowId: { top: 'mid', mid: 'low' }[id] }] };
    },
    async deleteWorkflow(id) {
      await hooks.beforeDelete(id);
      await deleteWorkflows(database, [id]);
      await hooks.afterDelete(id);
    },
  };
  const stores = retentionStores(database);
  const executions = new StepwiseExecutions(remote, stores.notes, clock);
  const [members] = (await executions.readFamilies(['mid'])).families;
  const removal = { members, family: members, rules: ['a', 'b', 'c'] };
  return {
    clock,
    database,
    hooks,
    executions,
    remove: (attribution = CLEANER) => summarise(executions.removeWorkflow([removal], attribution)),
    finish: (by = 'cleaner') => summarise(executions.finishInterrupted(by, new AbortController().signal)),
    retry: (id) => database.query.updateTable('workflow').set({ status: 'RUNNING' }).where('id', '=', id).execute(),
    hold: (workflowId) =>
      stores.holds.place(
        { workflowId, workflowName: '', reason: '', createTime: clock.now(), createdBy: '' },
        { actor: '' },
      ),
    audit: async () => (await stores.audit.search({ start: 0, size: 10 })).results,
    state: async () => ({
      left: await idsIn(database),
      audited: await idsIn(database, 'retention_audit'),
      noted: await idsIn(database, 'retention_note'),
    }),
  };
}

const failAt = (which, error) => (id) => {
  if (id === which) throw error;
};
const ALL = ['low', 'mid', 'top'];

onEachStore('a family whose removal was cut short', (store) => {
  it('is finished next time, and each member is audited once, as first attributed', async () => {
    const { hooks, remove, finish, state, audit } = await setUp(store);
    hooks.afterDelete = failAt('mid', new Unavailable('The reply was lost'));
    await expect(remove()).rejects.toThrow('The reply was lost');
    expect(await state()).toEqual({ left: ['top'], audited: ['low'], noted: ['mid', 'top'] });
    expect(await finish()).toEqual([1, 1]);
    expect(await state()).toEqual({ left: [], audited: ALL, noted: [] });
    expect(await audit()).toMatchObject(['a', 'b', 'c'].map((rule) => ({ ...CLEANER, rule, rootWorkflowId: 'top' })));
  });

  it('keeps what has been held since', async () => {
    const { hooks, remove, finish, state, hold } = await setUp(store);
    hooks.beforeDelete = failAt('mid', new Error('Refused'));
    expect(await remove()).toEqual(['failed']);
    expect(await hold('top')).toBeDefined();
    expect(await finish()).toEqual(['held']);
    expect(await state()).toEqual({ left: ['mid', 'top'], audited: ['low'], noted: [] });
  });
});

describe('removal without transactions', () => {
  it('lets go of a family that has lost no member, to be judged afresh', async () => {
    const { hooks, remove, finish, state } = await setUp();
    hooks.beforeDelete = failAt('low', new Error('Refused'));
    await remove();
    expect(await finish()).toEqual([]);
    expect(await state()).toEqual({ left: ALL, audited: [], noted: [] });
  });

  it('deletes no child of a parent that was retried after it was read', async () => {
    const { remove, retry, state } = await setUp();
    await retry('top');
    expect(await remove()).toEqual(['changed']);
    expect(await state()).toEqual({ left: ALL, audited: [], noted: [] });
  });

  it('spares a parent that is retried while its children go', async () => {
    const { hooks, remove, retry, state } = await setUp();
    hooks.afterDelete = () => retry('top');
    expect(await remove()).toEqual(['changed']);
    expect(await state()).toEqual({ left: ['top'], audited: ['low', 'mid'], noted: [] });
  });

  it('refuses a hold while it is under way, and takes up a delete whose node has died', async () => {
    const { clock, hooks, remove, finish, hold, state } = await setUp();
    hooks.afterDelete = (id) => id === 'low' && new Promise(() => {});
    void remove({ by: 'request', actor: 'ops' });
    await expect.poll(async () => (await state()).left).toEqual(['mid', 'top']);
    expect(await hold('top')).toBeUndefined();
    expect(await finish('request')).toEqual([]);
    clock.advance(3 * MINUTE);
    expect(await finish('request')).toEqual([1, 2]);
    expect(await state()).toEqual({ left: [], audited: ALL, noted: [] });
  });

  it('counts a child that its parent no longer lists into the family, when it starts from the child', async () => {
    const { database, executions, retry } = await setUp();
    await seed(database, [{ id: 'unlisted', parent: 'top' }]);
    await retry('top');
    const { families } = await executions.readFamilies(['unlisted']);
    expect(families.map((family) => family.map(({ workflowId }) => workflowId).sort())).toEqual([[...ALL, 'unlisted']]);
    expect(families[0][0]).toMatchObject({ workflowId: 'top', status: 'RUNNING' });
  });

  it.each(['top', 'low'])('offers no family of which %s cannot be read', async (id) => {
    const { hooks, executions } = await setUp();
    hooks.beforeRead = failAt(id, new Error('Damaged'));
    expect(await executions.readFamilies(['mid'])).toEqual({
      families: [],
      unreadable: [{ workflowId: 'mid', message: `Workflow ${id} cannot be read: Damaged` }],
    });
  });
});
