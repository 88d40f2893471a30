/** A server with the cleaner on and a clock of its own, and history of any age put straight into its tables. */

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { sql } from 'kysely';
import { DAY } from '../../src/common/clock.js';
import { parseJson } from '../../src/common/json.js';
import { testApp } from '../support/app.js';
import { ManualClock } from '../support/manual-clock.js';

/** The cleaner's settings by their short names. Its cron is years away, unless one is given. */
export function cleanup(settings = {}) {
  const all = { enabled: true, 'batch-pause': 0, cron: '0 0 0 29 2 MON', ...settings };
  return Object.fromEntries(
    Object.entries(all).map(([key, value]) => [
      key.startsWith('downbeat.') ? key : `conductor.workflow-history-cleanup.${key}`,
      value,
    ]),
  );
}

/** Each is `{id, name, status, age, parent, input, correlationId}`, with `age` in days. It gets one task, with one line of log. */
export async function seed(database, workflows, now = database.clock.now()) {
  const rows = workflows.map(
    ({ id, name = 'report', status = 'COMPLETED', age = 40, parent = null, input = '{}', correlationId = null }) => {
      const time = now - Math.round(age * DAY);
      const tasks = [{ name: 'work', taskReferenceName: 'work', type: 'SIMPLE' }];
      return {
        id,
        name,
        version: 1,
        status,
        parent_id: parent,
        correlation_id: correlationId,
        start_time: time - 1000,
        update_time: time,
        end_time: ['RUNNING', 'PAUSED'].includes(status) ? null : time,
        revision: 1,
        state: '{"lastSeq":1}',
        input,
        definition: JSON.stringify({ name, version: 1, tasks }),
      };
    },
  );
  const state = '{"ref":"work","status":"COMPLETED"}';
  await database.transaction(async (tx) => {
    await tx.insertMany('workflow', rows);
    await tx.insertMany(
      'task',
      rows.map(({ id }) => ({ workflow_id: id, seq: 1, revision: 1, state })),
    );
    await tx.insertMany(
      'task_log',
      rows.map(({ id }) => ({ workflow_id: id, seq: 1, created_time: now, line: '"done"' })),
    );
  });
}

export const many = (count, workflowAt = (_index) => ({})) =>
  Array.from({ length: count }, (_, index) => ({ id: `w${String(index).padStart(6, '0')}`, ...workflowAt(index) }));

/** The distinct values of a column, sorted. */
export async function idsIn(database, table = 'workflow', column = table === 'workflow' ? 'id' : 'workflow_id') {
  const rows = await database.query.selectFrom(table).select(column).distinct().execute();
  return rows.map((row) => row[column]).sort();
}

export async function cleanerApp(store = 'sqlite', settings = {}, { clock = new ManualClock(), ...options } = {}) {
  const app = await testApp({ store, clock, settings: cleanup(settings), ...options });
  const { database, events } = app.platform;
  return {
    ...app,
    clock,
    database,
    events,
    seed: (workflows) => seed(database, workflows),
    left: () => idsIn(database),
    pass: () => app.post('/api/retention/runs?wait=true'),
    dryRun: () => app.post('/api/retention/runs?wait=true&dryRun=true'),
    report: (id) => app.get(`/api/retention/runs/${id}`),
    hold: (id, reason = 'audit') => app.put(`/api/retention/holds/${encodeURIComponent(id)}`, { reason }),
    audit: (query = '') => app.get(`/api/retention/audit?${query}`),
  };
}

/** Makes the database refuse to delete a workflow's tasks, by when its own row has gone. Answers with the cure. */
export async function makeUndeletable(database, id) {
  const run = (text) => sql.raw(text).execute(database.query);
  const trigger = `CREATE TRIGGER stuck BEFORE DELETE ON task FOR EACH ROW WHEN (OLD.workflow_id = '${id}')`;
  if (database.dialect === 'sqlite') {
    await run(`${trigger} BEGIN SELECT RAISE(ABORT, 'it is stuck'); END`);
    return () => run('DROP TRIGGER stuck');
  }
  await run(`CREATE FUNCTION stuck() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'it is stuck'; END $$`);
  await run(`${trigger} EXECUTE FUNCTION stuck()`);
  return () => run('DROP TRIGGER stuck ON task');
}

export function readArchive(file) {
  return gunzipSync(readFileSync(file)).toString().split('\n').slice(0, -1).map(parseJson);
}

export function filesUnder(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
}
