/** What the cleaner needs of any engine. The workflows are made through Conductor's API, which both engines speak. */

import { randomUUID } from 'node:crypto';
import { expect, it } from 'vitest';
import { HOUR } from '../../src/common/clock.js';
import { StepwiseExecutions } from '../../src/retention/stepwise-executions.js';
import { retentionStores } from '../../src/storage/retention/stores.js';
import { defineWorkflow } from '../support/servers/workload.mjs';

const BY_HAND = { by: 'request', actor: 'operator' };
const idsOf = (members) => members.map(({ workflowId }) => workflowId);

async function collect(outcomes) {
  const all = [];
  for await (const outcome of outcomes) all.push(outcome);
  return all;
}

function workflowsOn(api) {
  const define = async (tasks) => {
    const name = `flow_${randomUUID().slice(0, 8)}`;
    await defineWorkflow(api, name, tasks);
    return name;
  };
  const read = (id) => api.get(`/api/workflow/${id}`);
  const reach = (id, status) => expect.poll(async () => (await read(id)).status).toBe(status);
  const start = (name) => api.post(`/api/workflow/${name}`, { note: 'kept' });
  return {
    read,
    start,
    reach,
    exists: async (id) => (await api.call('GET', `/api/workflow/${id}`)).status === 200,
    waiting: () => define([`task_${randomUUID().slice(0, 8)}`]),
    calling: (name) => define([{ name: 'child', type: 'SUB_WORKFLOW', subWorkflowParam: { name, version: 1 } }]),
    async terminated(name) {
      const id = await start(name);
      await api.delete(`/api/workflow/${id}`);
      return id;
    },
    async childOf(id) {
      const childId = async () => (await read(id)).tasks[0]?.subWorkflowId;
      await expect.poll(childId).toBeTruthy();
      return childId();
    },
  };
}

/**
 * Call it inside a `describe`. `open()` answers `{history, database, api}`: the engine's `History`, the database that
 * holds and audit live in, and a client of the engine's API. The engine may have other workflows in it.
 */
export function cleanerEngineContract(open) {
  async function setUp() {
    const { history, database, api } = await open();
    const stores = retentionStores(database);
    const executions = history.executions ?? new StepwiseExecutions(history.remote, stores.notes, database.clock);
    const flows = workflowsOn(api);
    const removalOf = async (id) => {
      const [members] = (await executions.readFamilies([id])).families;
      return { members, family: members };
    };
    const finishedFamily = async () => {
      const top = await flows.start(await flows.calling(await flows.calling(await flows.waiting())));
      const middle = await flows.childOf(top);
      const ids = [top, middle, await flows.childOf(middle)];
      await api.delete(`/api/workflow/${top}`);
      for (const id of ids) await flows.reach(id, 'TERMINATED');
      return ids;
    };
    const listed = async (window, limit = 100, onPage = async (_ids) => {}) => {
      const found = [];
      let after: unknown;
      do {
        const page = await history.index.searchArchivableWorkflows(window, limit, after);
        expect(page.ids.length).toBeLessThanOrEqual(limit);
        found.push(...page.ids);
        await onPage(page.ids);
        after = page.next;
      } while (after);
      return found;
    };
    const remove = (removals) => collect(executions.removeWorkflow(removals, BY_HAND));
    const audited = async () => (await stores.audit.search({ start: 0, size: 100 })).results;
    const fromNow = { from: database.clock.now() - 100, before: database.clock.now() + HOUR };
    return { ...history, api, stores, executions, flows, fromNow, removalOf, finishedFamily, listed, remove, audited };
  }

  it('lists and counts the finished workflows of a window', async () => {
    const { index, flows, listed, fromNow } = await setUp();
    const name = await flows.waiting();
    const finished = [await flows.terminated(name), await flows.terminated(name)];
    await expect.poll(() => listed(fromNow)).toEqual(expect.arrayContaining(finished));
    await expect.poll(async () => (await index.countFinished(fromNow)).count).toBeGreaterThanOrEqual(2);
    const later = { from: fromNow.before, before: fromNow.before + HOUR };
    expect([await listed(later), await index.countFinished(later)]).toEqual([[], { count: 0, atLeast: false }]);
    expect(await listed({ from: fromNow.from - HOUR, before: fromNow.from })).not.toContain(finished[0]);
  });

  it('skips none when some are deleted between pages', async () => {
    const { flows, listed, fromNow, remove, removalOf } = await setUp();
    const name = await flows.waiting();
    const ids = await Promise.all(Array.from({ length: 7 }, () => flows.terminated(name)));
    await expect.poll(() => listed(fromNow)).toEqual(expect.arrayContaining(ids));
    const doomed = new Set(ids.slice(0, 4));
    const found = await listed(fromNow, 2, async (page) => {
      await remove(await Promise.all(page.filter((id) => doomed.delete(id)).map(removalOf)));
    });
    expect(found).toEqual(expect.arrayContaining(ids));
  });

  it('names the latest workflows of one name and status', async () => {
    const { index, flows } = await setUp();
    const name = await flows.waiting();
    const ids = [];
    for (let count = 0; count < 3; count++) {
      ids.push(await flows.terminated(name));
      const { endTime } = await flows.read(ids.at(-1));
      await expect.poll(() => Date.now()).toBeGreaterThan(endTime + 20);
    }
    await flows.terminated(await flows.waiting());
    await expect
      .poll(async () => (await index.latestFinished(name, ['TERMINATED'], 2)).sort())
      .toEqual(ids.slice(1).sort());
    expect(await index.latestFinished(name, ['COMPLETED'], 2)).toEqual([]);
  });

  it('reads a whole family once from any of its members, parents first, and leaves out what is gone', async () => {
    const { executions, finishedFamily } = await setUp();
    const ids = await finishedFamily();
    for (const asked of [[ids[0]], [ids[2]], [ids[2], randomUUID(), ids[1]]]) {
      const { families, unreadable } = await executions.readFamilies(asked);
      expect([families.map(idsOf), unreadable]).toEqual([[ids], []]);
    }
  });

  it("gives a workflow for the archive in the API's shape, with its tasks", async () => {
    const { executions, flows } = await setUp();
    const id = await flows.terminated(await flows.waiting());
    const copies = [];
    for await (const { workflow } of executions.readCopies([id, randomUUID()])) copies.push(workflow);
    expect(copies[0]).toMatchObject({
      workflowId: id,
      input: { note: 'kept' },
      tasks: [{ status: 'CANCELED' }],
    });
    expect(copies.slice(1)).toEqual([undefined]);
  });

  it('removes a family from the store and the index, and audits each member', async () => {
    const { flows, finishedFamily, remove, removalOf, audited, listed, fromNow } = await setUp();
    const ids = await finishedFamily();
    await expect.poll(() => listed(fromNow)).toEqual(expect.arrayContaining(ids));
    await expect.poll(async () => (await remove([await removalOf(ids[1])]))[0].deleted.length).toBe(3);
    for (const id of ids) expect(await flows.exists(id)).toBe(false);
    const entries = await audited();
    expect(idsOf(entries).sort()).toEqual(ids.toSorted());
    for (const entry of entries) expect(entry).toMatchObject({ ...BY_HAND, rootWorkflowId: ids[0] });
    await expect.poll(async () => (await listed(fromNow)).filter((id) => ids.includes(id))).toEqual([]);
  });

  it('keeps a workflow that was retried after it was read, and removes the others', async () => {
    const { api, flows, remove, removalOf, audited } = await setUp();
    const name = await flows.waiting();
    const [retried, other] = [await flows.terminated(name), await flows.terminated(name)];
    const removals = [await removalOf(retried), await removalOf(other)];
    await api.post(`/api/workflow/${retried}/retry`);
    expect((await remove(removals)).map(({ obstacle }) => obstacle?.reason)).toEqual(['changed', undefined]);
    expect((await flows.read(retried)).status).toBe('RUNNING');
    expect(idsOf(await audited())).toEqual([other]);
  });

  it('keeps a whole family when one member was held after it was read', async () => {
    const { stores, flows, finishedFamily, remove, removalOf, audited } = await setUp();
    const ids = await finishedFamily();
    const removal = await removalOf(ids[0]);
    await stores.holds.place(
      { workflowId: ids[0], workflowName: 'top', reason: '', createTime: 1, createdBy: '' },
      { actor: '' },
    );
    expect(await remove([removal])).toMatchObject([{ deleted: [], obstacle: { message: expect.any(String) } }]);
    for (const id of ids) expect(await flows.exists(id)).toBe(true);
    expect(await audited()).toEqual([]);
  });
}
