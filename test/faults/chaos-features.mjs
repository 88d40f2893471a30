/**
 * What runs beside the plain schedules during chaos: failing runs that must alert, a concurrency group, and runs that
 * the cleaner archives. Each is checked against the workflows that the engine really has.
 */

import { verifiedCopies } from '../support/servers/archive.mjs';
import { scratch, until } from '../support/servers/program.mjs';
import { runsOf } from '../support/servers/runs.mjs';
import { countRows, withSql } from '../support/servers/sql.mjs';
import { startWebhook } from '../support/servers/webhook.mjs';
import { defineWorkflow, saveSchedules } from '../support/servers/workload.mjs';

const GROUP_LIMIT = 8;
const WAITING = { timeoutMs: 180_000, everyMs: 500 };

/** By workflow name. */
const LOADS = {
  failing: {
    schedules: 10,
    task: { type: 'TERMINATE', inputParameters: { terminationStatus: 'FAILED' } },
  },
  grouped: {
    schedules: 2,
    task: { type: 'WAIT', inputParameters: { duration: '1 seconds' } },
    policy: { concurrency: { group: 'few', limit: GROUP_LIMIT } },
  },
  archived: { schedules: 10, task: { type: 'NOOP' } },
};

const namesOf = (workflow) => Array.from({ length: LOADS[workflow].schedules }, (_, index) => `${workflow}-${index}`);

/** Answers the nodes' `settings`, `begin(client)`, `audit(client, url)` and `stop()`. */
export async function startFeatures() {
  const [webhook, archive] = [await startWebhook(), scratch('archive')];
  const settings = {
    'downbeat.alerts.webhook-url': webhook.url,
    'conductor.workflow-history-cleanup.enabled': true,
    'conductor.workflow-history-cleanup.cron': '*/3 * * * * *',
    'conductor.workflow-history-cleanup.archive-directory': archive.path,
  };
  return {
    settings,
    begin,
    audit: (client, url) => audit(client, url, webhook),
    async stop() {
      await webhook.stop();
      archive.remove();
    },
  };
}

async function begin(client) {
  await client.put('/api/retention/rules', [{ workflow: 'archived', days: 0 }]);
  for (const [name, { schedules, task, policy }] of Object.entries(LOADS)) {
    await defineWorkflow(client, name, [{ name: 'only', ...task }]);
    const fields = { cronExpression: '* * * * * *', runCatchupScheduleInstances: true, policy };
    await saveSchedules(client, schedules, (index) => ({
      ...fields,
      name: namesOf(name)[index],
      startWorkflowRequest: { name },
    }));
  }
}

/** Every figure but `failures` and `archived` counts faults. */
async function audit(client, url, webhook) {
  const count = (from) => countRows(url, from);
  const untilNone = (what, from) => until(what, async () => (await count(from)) === 0, WAITING);
  const end = Date.now();
  await untilNone('the group to catch up', `schedule_history WHERE state = 'waiting' AND slot < ${end}`);
  await client.get('/api/scheduler/admin/pause');
  await untilNone('the last starts', `workflow_schedule_execution WHERE state = 'POLLED'`);
  await untilNone('the last runs to end and be cleaned', `workflow WHERE end_time IS NULL OR name = 'archived'`);
  await untilNone('the alerts to be sent', `alert_delivery WHERE state = 'pending'`);

  const failures = await count(`workflow WHERE name = 'failing'`);
  const archived = await count(`schedule_history WHERE workflow_name = 'archived' AND state = 'completed'`);
  return {
    failures,
    failuresWithoutAlert: Math.abs(failures - (await webhook.failuresAlerted(client))),
    archived,
    notInArchive: Math.abs(archived - (await verifiedCopies(client))),
    wrongOutcomes: await count(`workflow LEFT JOIN schedule_history ON workflow_id = id
      WHERE schedule_history.state IS DISTINCT FROM lower(status)`),
    ...(await auditGroup(url)),
  };
}

const auditGroup = (url) =>
  withSql(url, async (sql) => {
    const [{ most }] = await sql.rows(`SELECT max((SELECT count(*) FROM workflow other WHERE name = 'grouped'
      AND other.start_time <= run.start_time AND other.end_time > run.start_time)) AS most
      FROM workflow run WHERE name = 'grouped'`);
    const schedules = await sql.rows(`SELECT (max(slot) - min(slot)) / 1000 + 1 - count(*) AS gaps
      FROM ${runsOf(sql, 'grouped')} GROUP BY schedule`);
    return {
      overGroupLimit: Math.max(0, most - GROUP_LIMIT),
      groupSlotsLost: schedules.reduce((sum, { gaps }) => sum + Math.abs(gaps), 0),
    };
  });
