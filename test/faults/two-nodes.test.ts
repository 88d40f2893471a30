/** Two real nodes on one PostgreSQL, doing the same thing at the same moment. */

import { beforeAll, describe, expect, it } from 'vitest';
import { atSuiteEnd } from '../support/app.js';
import { FAULTLESS, finalAudit, runsOf } from '../support/servers/runs.mjs';
import { countRows, withSql } from '../support/servers/sql.mjs';
import { defineWorkflow, secondAfter, sleepUntil, startTicking } from '../support/servers/workload.mjs';
import { testProcess } from '../support/servers.js';
import { emptyDatabase, postgresUrl } from '../support/stores.js';

const SCHEDULES = '/api/scheduler/schedules';

describe.skipIf(!postgresUrl)('two nodes', () => {
  const atEnd = atSuiteEnd();
  let database = '';
  let nodes = [];

  beforeAll(async () => {
    database = await emptyDatabase('postgres', atEnd);
    nodes = await Promise.all([testProcess({ database, atEnd }), testProcess({ database, atEnd })]);
  });

  /** Calls each node `times` times, all at once. */
  const onBoth = (times, call) => Promise.all(Array.from({ length: 2 * times }, (_, n) => call(nodes[n % 2], n)));

  async function everySecond(name) {
    await defineWorkflow(nodes[0], name, [`${name}_task`]);
    return { name, cronExpression: '* * * * * *', runCatchupScheduleInstances: true, startWorkflowRequest: { name } };
  }

  function auditNextSeconds(workflow) {
    const from = secondAfter(100);
    return finalAudit(database, { workflow, schedules: 1, from, to: from + 1000 });
  }

  it('keep one schedule, which fires once a slot, when both save it at once', async () => {
    const schedule = await everySecond('saved');
    await onBoth(10, (node, n) => node.post(SCHEDULES, { ...schedule, description: `save ${n}` }));
    const lists = await onBoth(1, (node) => node.get(`${SCHEDULES}?workflowName=saved`));
    expect(lists.map((list) => list.length)).toEqual([1, 1]);
    expect(lists[0][0].description).toBe(lists[1][0].description);
    expect(await auditNextSeconds('saved')).toMatchObject(FAULTLESS);
  });

  it('fire once a slot, and not for the pause, when both resume a schedule at once', async () => {
    await nodes[0].post(SCHEDULES, { ...(await everySecond('resumed')), paused: true });
    const paused = secondAfter(0);
    await sleepUntil(paused + 100);
    await onBoth(10, (node) => node.put(`${SCHEDULES}/resumed/resume`));
    expect(await auditNextSeconds('resumed')).toMatchObject(FAULTLESS);
    const inPause = (sql) => sql.rows(`SELECT slot FROM ${runsOf(sql, 'resumed')} WHERE slot <= ${paused}`);
    expect(await withSql(database, inPause)).toEqual([]);
  });

  it('give a blast of starts one workflow each, and each task to one worker', async () => {
    await defineWorkflow(nodes[0], 'blast', ['blast_task']);
    const ids = await onBoth(100, (node, n) => node.post('/api/workflow', { name: 'blast', input: { n } }));
    expect(new Set(ids).size).toBe(200);
    expect(await countRows(database, "workflow WHERE name = 'blast'")).toBe(200);

    const polled = [];
    await onBoth(4, async (node) => {
      for (let tasks = [null]; tasks.length > 0; polled.push(...tasks)) {
        tasks = await node.get('/api/tasks/poll/batch/blast_task?count=7&timeout=100');
      }
    });
    expect(polled.map((task) => task.workflowInstanceId).sort()).toEqual(ids.toSorted());
  });

  it('start each schedule of a herd on one tick once', async () => {
    expect(await finalAudit(database, await startTicking(nodes[1], 500))).toEqual({ slots: 500, ...FAULTLESS });
  });
});
