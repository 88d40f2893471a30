/** Writes settlements to the records and to the history. It locks workflows, then records, then history rows. */

import { startingRowOf, withSettlement } from '../../scheduler/history/outcomes.js';
import type { Settlement } from '../../scheduler/record-store.js';
import type { Sql } from '../database.js';
import { withIds } from './conditions.js';
import { changeOf, type HistoryWriter } from './history/writer.js';
import type { RecordRow } from './record-rows.js';

const RECORDS = 'workflow_schedule_execution';

export async function writeSettlements(
  tx: Sql,
  writer: HistoryWriter,
  given: readonly Settlement[],
  now: number,
): Promise<void> {
  const workflowIds = given.flatMap((settlement) => (settlement.state === 'EXECUTED' ? settlement.workflowId : []));
  const reports = await writer.lockReports(tx, workflowIds);
  const settlements = await stillValid(tx, given);
  await writeRecords(tx, settlements);

  const ids = settlements.map(({ claim }) => claim.executionId);
  const rows = new Map((await writer.lock(tx, ids)).map((row) => [row.executionId, row]));
  const changes = settlements.flatMap((settlement) => {
    const old = rows.get(settlement.claim.executionId);
    const report = settlement.state === 'EXECUTED' ? reports.get(settlement.workflowId) : undefined;
    const row = withSettlement(old ?? startingRowOf(settlement.claim), settlement, report, now);
    return old ? changeOf(old, row) : { row, previous: undefined };
  });
  await writer.write(tx, changes);
}

/** Leaves out the failures and retries of records that their holder has lost. */
async function stillValid(tx: Sql, settlements: readonly Settlement[]): Promise<readonly Settlement[]> {
  const claims = settlements.flatMap(({ state, claim }) => (state === 'EXECUTED' ? [] : claim));
  if (claims.length === 0) return settlements;
  const records = tx.query.selectFrom(RECORDS).select(['execution_id', 'lease_holder', 'state']);
  const rows = await tx.locking(records.where(withIds(tx, claims)).orderBy('execution_id'), 'wait').execute();
  const holders = new Map(
    rows.filter(({ state }) => state === 'POLLED').map((row) => [row.execution_id, row.lease_holder]),
  );
  return settlements.filter(
    ({ state, claim, holder }) => state === 'EXECUTED' || holders.get(claim.executionId) === holder,
  );
}

async function writeRecords(tx: Sql, settlements: readonly Settlement[]): Promise<void> {
  const byColumns: Record<'executed' | 'failed' | 'unconfirmed' | 'notSent', Partial<RecordRow>[]> = {
    executed: [],
    failed: [],
    unconfirmed: [],
    notSent: [],
  };
  for (const settlement of settlements) {
    const { orgId: org_id, executionId: execution_id } = settlement.claim;
    const { state } = settlement;
    if (state === 'EXECUTED') {
      const workflow_id = settlement.workflowId;
      byColumns.executed.push({
        org_id,
        execution_id,
        state,
        workflow_id,
        reason: null,
        lease_holder: null,
        retry_since: null,
      });
    } else if (state === 'FAILED') {
      byColumns.failed.push({ org_id, execution_id, state, reason: settlement.reason, retry_since: null });
    } else {
      const { reason, retryAt: lease_until, retrySince: retry_since } = settlement;
      const retry = { org_id, execution_id, reason, lease_until, retry_since };
      if (settlement.isUnconfirmed) byColumns.unconfirmed.push(retry);
      else byColumns.notSent.push({ ...retry, sent_time: null });
    }
  }
  for (const rows of Object.values(byColumns)) await tx.updateMany(RECORDS, ['org_id', 'execution_id'], rows);
}
