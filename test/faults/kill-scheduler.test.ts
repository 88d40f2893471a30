/** `kill -9` of a real process on SQLite, judged by the workflows that exist afterwards. */

import { describe, it } from 'vitest';
import { SqliteFile } from '../../src/storage/sqlite/binding.js';
import { until } from '../support/servers/program.mjs';
import { auditSlots, FAULTLESS, finalAudit } from '../support/servers/runs.mjs';
import { countRows, withSql } from '../support/servers/sql.mjs';
import { defineWorkflow, secondAfter, sleepUntil, startTicking } from '../support/servers/workload.mjs';
import { runDownbeat, testProcess } from '../support/servers.js';
import { emptyDatabase } from '../support/stores.js';
import { seeded } from './seeded.mjs';

const RECORDS = 'workflow_schedule_execution';

const execute = (database, statement) => withSql(database, (sql) => sql.rows(statement));

/** Makes the process count for ever inside the statement that fires the trigger. */
const hangAt = (database, event) =>
  execute(
    database,
    `CREATE TRIGGER hang ${event} BEGIN
      SELECT count(*) FROM (WITH RECURSIVE endless(n) AS (SELECT 1 UNION ALL SELECT n FROM endless) SELECT n FROM endless);
    END`,
  );

function isStuckWriting(database) {
  const file = new SqliteFile(database, { timeout: 500 });
  try {
    file.exec('BEGIN IMMEDIATE');
    return false;
  } catch (error) {
    if (error.code !== 'SQLITE_BUSY') throw error;
    return true;
  } finally {
    file.close();
  }
}

/** How far the slots have come, in what is committed. */
async function progressOf(database) {
  const has = async (rows) => (await countRows(database, rows)) > 0;
  return {
    claimed: await has(RECORDS),
    started: await has('workflow'),
    settled: await has(`${RECORDS} WHERE state <> 'POLLED'`),
  };
}

const STEPS = [
  ['inside the claim', `AFTER INSERT ON ${RECORDS}`, { claimed: false, started: false, settled: false }],
  ['after the claim', 'AFTER INSERT ON workflow', { claimed: true, started: false, settled: false }],
  ['after the start', `AFTER UPDATE OF state ON ${RECORDS}`, { claimed: true, started: true, settled: false }],
];

describe.concurrent('kill -9 on SQLite', { timeout: 180_000 }, () => {
  for (const [step, event, progress] of STEPS) {
    it(`${step} loses no slot and doubles none`, async ({ expect, onTestFinished: atEnd }) => {
      const database = await emptyDatabase('sqlite', atEnd);
      const idle = await testProcess({ database, atEnd, settings: { 'conductor.scheduler.enabled': false } });
      const owed = await startTicking(idle, 20);
      await idle.stop();
      await hangAt(database, event);

      // It may hang before it says that it is ready, so nothing waits for that.
      const victim = runDownbeat(['serve', '--port', 0, '--database', database]);
      atEnd(() => victim.kill());
      await sleepUntil(owed.from);
      await expect.poll(() => progressOf(database)).toEqual(progress);
      await until('the trigger to hold the process', () => isStuckWriting(database));
      await victim.kill();
      expect(await progressOf(database)).toEqual(progress);

      await execute(database, 'DROP TRIGGER hang');
      await testProcess({ database, atEnd });
      expect(await finalAudit(database, { ...owed, to: secondAfter(0) })).toMatchObject(FAULTLESS);
    });
  }

  it('again and again, at seeded moments, loses no slot and doubles none', async ({
    expect,
    onTestFinished: atEnd,
  }) => {
    const database = await emptyDatabase('sqlite', atEnd);
    const random = seeded(1);
    let node = await testProcess({ database, atEnd });
    const owed = await startTicking(node, 200);
    for (let kills = 0; kills < 8; kills++) {
      // Either amid the slots that it missed while it was down, or amid those of the next second.
      await sleepUntil(random.pick([Date.now(), secondAfter(0)]) + random.below(60));
      await node.kill();
      node = await testProcess({ database, atEnd });
    }
    expect(await finalAudit(database, { ...owed, to: secondAfter(0) })).toMatchObject(FAULTLESS);
  });

  it('is judged by an audit that sees a lost, a doubled and an early run', async ({
    expect,
    onTestFinished: atEnd,
  }) => {
    const database = await emptyDatabase('sqlite', atEnd);
    const node = await testProcess({ database, atEnd });
    await defineWorkflow(node, 'by_hand', ['work']);
    const from = secondAfter(-10_000);
    for (const scheduledTime of [from, from, from + 2000, from + 3_600_000]) {
      await node.post('/api/workflow/by_hand', { _startedByScheduler: 'only', scheduledTime });
    }
    const audit = await auditSlots(database, { workflow: 'by_hand', schedules: 1, from, to: from + 2000 });
    expect(audit).toEqual({ slots: 3, lost: 1, doubled: 1, early: 1 });
  });
});
