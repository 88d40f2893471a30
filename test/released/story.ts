/** Five weeks in the life of an installation, which leave every kind of record in its database. */

import { expect } from 'vitest';
import { DAY, HOUR, MINUTE, SECOND } from '../../src/common/clock.js';
import { retentionStores } from '../../src/storage/retention/stores.js';
import { SqlRevokedTokens } from '../../src/storage/revoked-tokens.js';
import { eventually } from '../support/eventually.js';
import { withSql } from '../support/servers/sql.mjs';

/** A Monday at midnight, UTC. */
export const T0 = Date.parse('2027-01-04T00:00:00Z');
export const START = T0 - 35 * DAY;
export const SCHEDULES = '/api/scheduler/schedules';

/** With a clock that stands still, a pass of two batches stays under way, and keeps its lock. */
export const SETTINGS = {
  'conductor.workflow-history-cleanup.enabled': true,
  'conductor.workflow-history-cleanup.cron': '0 0 0 29 2 MON',
  'conductor.workflow-history-cleanup.batch-size': 1,
  'conductor.workflow-history-cleanup.lock-lease-time': '1m',
  'downbeat.history.max-age': '30d',
  'downbeat.history.keep-latest': 1,
  'downbeat.public-url': 'https://downbeat.example.com',
  // Nothing listens there, so every message stays pending.
  'downbeat.alerts.webhook-url': 'http://127.0.0.1:1/',
};

const step = (name, type, more = {}) => ({ name, taskReferenceName: name, type, ...more });
const child = (name) => step('child', 'SUB_WORKFLOW', { subWorkflowParam: { name, version: 1 } });
const WORKFLOWS = Object.entries({
  quick: [step('done', 'NOOP')],
  stalled: [step('done', 'NOOP')],
  manual: [step('approve', 'HUMAN')],
  billing: [step('charge', 'SIMPLE', { inputParameters: { account: '${workflow.input.account}' } })],
  sleeper: [step('rest', 'WAIT', { inputParameters: { duration: '30m' } })],
  refusal: [step('stop', 'TERMINATE', { inputParameters: { terminationStatus: 'FAILED' } })],
  quick_family: [child('quick')],
  sleeping_family: [child('sleeper')],
}).map(([name, tasks]) => ({ name, version: 1, schemaVersion: 2, tasks }));
const CHARGE = { name: 'charge', retryCount: 2, rateLimitPerFrequency: 100, rateLimitFrequencyInSeconds: 3600 };
const INPUT = { account: 9007199254740993n, note: 'Zürich 東京 "quoted" it\'s\nsecond line' };

const hourly = (name, workflow, more = {}) => ({
  name,
  cronExpression: '0 0 * * * *',
  startWorkflowRequest: { name: workflow },
  ...more,
});
const FIRING = [
  hourly('plain % + / name', 'quick', { description: 'Hourly', startWorkflowRequest: { name: 'quick', input: INPUT } }),
  hourly('catch-up', 'quick', { runCatchupScheduleInstances: true, scheduleEndTime: T0 + 365 * DAY }),
  hourly('no-workflow', 'unknown'),
  hourly('gives-up', 'unknown', { policy: { pauseAfterFailures: 1 } }),
  hourly('twice', 'quick', { policy: { maxRuns: 2, catchUpWindow: '2h' } }),
  hourly('holiday', 'quick', { policy: { excludeCalendars: ['holidays'] } }),
  hourly('paused', 'quick'),
  hourly('paused-until', 'quick'),
  ...['skip', 'buffer-one', 'buffer-all', 'terminate-previous'].map((overlap) =>
    hourly(overlap, 'manual', { policy: { overlap } }),
  ),
  hourly('dependent', 'quick', { policy: { dependsOn: [{ schedule: 'buffer-all', timeout: '12h' }] } }),
  hourly('fails', 'refusal', { cronExpression: '@every 1h', policy: { succeedWithin: '30m' } }),
  hourly('limited', 'manual', {
    cronExpression: '0 * * * *',
    policy: {
      timeout: '12h',
      concurrency: { group: 'ledger', limit: 1 },
      inputs: { day: { from: 'slot', add: '-1d', format: 'yyyy-MM-dd' } },
    },
  }),
  hourly('two-crons', 'quick', {
    cronSchedules: [
      { cronExpression: '0 30 2 * * *', zoneId: 'America/New_York' },
      { cronExpression: '0 0 9 * * MON-FRI', zoneId: 'Europe/Berlin' },
    ],
    policy: { daylightSaving: 'once', jitterMaxMs: 500 },
  }),
];

const REFUSE_STALLED = {
  sqlite: [
    `CREATE TRIGGER stall BEFORE INSERT ON workflow WHEN new.name = 'stalled' BEGIN SELECT RAISE(ABORT, 'stalled'); END`,
    'DROP TRIGGER stall',
  ],
  postgres: [
    `ALTER TABLE workflow ADD CONSTRAINT stall CHECK (name <> 'stalled')`,
    'ALTER TABLE workflow DROP CONSTRAINT stall',
  ],
};

export const recordsOf = (app, name) => app.get(`${SCHEDULES}/${encodeURIComponent(name)}/executions`);
export const statusOf = async (app, id) => (await app.get(`/api/workflow/${id}`)).status;

async function define(app) {
  await app.post('/api/metadata/taskdefs', [CHARGE]);
  await app.put('/api/metadata/workflow', WORKFLOWS);
  await app.put('/api/metadata/workflow/billing/tags', [{ key: 'team', value: 'finance' }]);
  await app.put('/api/retention/rules', [{ workflow: 'ref*', statuses: ['FAILED'], days: 90, keepLatest: 1 }]);
  await app.put('/api/retention/legal-holds/audit-2027', { reason: 'Tax audit', correlationId: 'order-1' });
  await app.put('/api/changes/owners?owner=finance', [{ kind: 'task', name: 'charge' }]);
}

/** Ends with workflows that a pass, a request and an erasure have deleted, and that are held or kept by a rule. */
async function oldHistory(app, clock) {
  const start = async (name) => {
    clock.advance(SECOND);
    const id = await app.post('/api/workflow', { name });
    await eventually(clock, () => statusOf(app, id)).not.toBe('RUNNING');
    return id;
  };
  const [held, removed] = [await start('quick_family'), await start('quick')];
  await start('quick_family');
  await start('refusal');
  await app.post(SCHEDULES, hourly('paused-long-ago', 'quick', { paused: true }));
  for (let run = 0; run < 2; run++) {
    clock.advance(SECOND);
    await app.post(`${SCHEDULES}/paused-long-ago/run`);
    await eventually(clock, async () => (await recordsOf(app, 'paused-long-ago'))[0].outcome).toBe('completed');
  }
  await app.post('/api/retention/erasures', { reason: 'Request 17', workflowIds: [await start('quick')] });
  await app.put(`/api/retention/holds/${held}`, { reason: 'Dispute 4711' });
  await app.delete(`/api/workflow/${removed}/remove`);
  clock.set(T0 - 30 * MINUTE);
  const { id } = await app.post('/api/retention/runs');
  await eventually(clock, async () => (await app.get(`/api/retention/runs/${id}`)).state).toBe('COMPLETED');
  return held;
}

/** Slots at 00:00 and 03:00, with an outage in between. */
async function slots(app, clock) {
  await app.put('/api/scheduler/calendars/holidays', {
    dates: ['2027-01-04'],
    ranges: [{ from: '2027-12-24', to: '2027-12-26' }],
  });
  for (const schedule of FIRING) await app.post(SCHEDULES, schedule);
  await app.put(`${SCHEDULES}/catch-up/tags`, [{ key: 'team', value: 'finance' }]);
  await app.put(`${SCHEDULES}/paused/pause?reason=Ledger%20migration`);
  await app.put(`${SCHEDULES}/paused-until/pause?until=${T0 + 4 * HOUR}`);
  for (const time of [T0, T0 + 3 * HOUR]) {
    clock.set(time);
    for (const { name } of FIRING.filter(({ name }) => !/^(paused|gives-up|two-crons)/.test(name))) {
      const isDealtWith = (record) => (record.lastSlot ?? record.scheduledTime) >= time && record.state !== 'POLLED';
      await eventually(clock, async () => {
        clock.advance(10);
        return (await recordsOf(app, name)).some(isDealtWith) && name;
      }).toBe(name);
    }
  }
  const done = await app.post(`${SCHEDULES}/catch-up/backfill`, { from: T0 - HOUR, to: T0 - HOUR });
  await eventually(clock, async () => {
    clock.advance(10);
    return (await app.get(`${SCHEDULES}/catch-up/backfill/${done.id}`)).state;
  }).toBe('COMPLETED');
}

async function workUnderWay(app, clock) {
  const sleeping = await app.post('/api/workflow', { name: 'sleeping_family', correlationId: 'order-1' });
  const working = await app.post('/api/workflow', { name: 'billing', input: INPUT, idempotencyKey: 'invoice-1' });
  const { taskId } = await app.get('/api/tasks/poll/charge?workerid=worker-1');
  await app.post(`/api/tasks/${taskId}/log`, 'Calling the bank');
  const queued = await app.post('/api/workflow', { name: 'billing', input: { account: 7 } });
  const inline = await app.post('/api/workflow', { name: 'inline', workflowDef: { ...WORKFLOWS[2], name: 'inline' } });
  await app.post(SCHEDULES, hourly('stalled', 'stalled'));
  await app.call('POST', `${SCHEDULES}/paused/run`, undefined, { 'idempotency-key': 'click-1' });
  // Only a server with keys issues tokens.
  await new SqlRevokedTokens(app.platform.database).add('logged-out', T0 + DAY);
  // The node shares what it knows of workers only now and then.
  clock.advance(MINUTE);
  return { sleeping, working, taskId, queued, inline };
}

/** Only a server that is attached to Conductor makes notes, so this one is given to their store directly. */
async function noteOfAttachedDelete(app) {
  const members = [{ workflowId: 'remote', workflowName: 'quick', status: 'COMPLETED', endTime: START }];
  const { notes } = retentionStores(app.platform.database);
  await notes.begin({ members, family: members }, { by: 'request', actor: 'ops' }, T0);
  return notes.notesOf('remote');
}

/** Leaves a record POLLED, by a start that the database refuses, and a backfill and a pass under way. */
async function unfinishedBusiness(app, store) {
  const [refuse, accept] = REFUSE_STALLED[store];
  await withSql(app.databaseUrl, (sql) => sql.rows(refuse));
  await app.post(`${SCHEDULES}/stalled/run`);
  await expect.poll(() => recordsOf(app, 'stalled')).toMatchObject([{ state: 'POLLED', reason: expect.any(String) }]);
  await withSql(app.databaseUrl, (sql) => sql.rows(accept));
  await app.post(`${SCHEDULES}/buffer-all/backfill`, { from: T0 - 2 * HOUR, to: T0 - HOUR });
  return (await app.post('/api/retention/runs')).id;
}

/** Answers the ids by which a test finds the work that is under way at the end. */
export async function liveThrough(app, clock, store) {
  await define(app);
  const held = await oldHistory(app, clock);
  await slots(app, clock);
  const work = await workUnderWay(app, clock);
  const notes = await noteOfAttachedDelete(app);
  const pass = await unfinishedBusiness(app, store);
  return { ids: { ...work, held, pass }, notes, now: clock.now() };
}
