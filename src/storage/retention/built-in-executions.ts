/** Removes the built-in engine's workflows. One transaction checks every member and hold, deletes and audits. */

import { type SelectQueryBuilder, sql } from 'kysely';
import { AdaptiveLimits, isolateFailures, pacedBatchesOf } from '../../common/batches.js';
import { messageOf, Unavailable } from '../../common/errors.js';
import { giveWay } from '../../common/give-way.js';
import type { Copy } from '../../retention/archive/copies.js';
import { familiesOf, idsOf, isStillFinished, isUnchanged, type MemberState } from '../../retention/families.js';
import type {
  Attribution,
  ExecutionDAOFacade,
  FamilyReading,
  Member,
  Outcome,
  Removal,
} from '../../retention/history.js';
import {
  changedObstacle,
  failedObstacle,
  heldObstacle,
  laterRunObstacle,
  type Obstacle,
  unsettledObstacle,
} from '../../retention/obstacles.js';
import type { Database, Row, Sql } from '../database.js';
import { deleteWorkflows } from '../engine/delete-workflows.js';
import { Snapshots } from '../engine/snapshots.js';
import type { Tables } from '../tables/index.js';
import { readCopies } from './built-in-copies.js';
import { heldAmong } from './hold-store.js';
import { lockRetention } from './lock-retention.js';
import { readMembers } from './members.js';
import { unsettledAmong } from './unsettled-runs.js';
import { notesFor, writeAudit } from './write-audit.js';

const MEMBER_COLUMNS = ['id', 'status', 'end_time', 'parent_id', 'revision'] as const;
type MemberRow = Pick<Row<'workflow'>, (typeof MEMBER_COLUMNS)[number]>;

function selectMembers(
  from: Sql,
  column: 'id' | 'parent_id',
  ids: readonly string[],
): SelectQueryBuilder<Tables, 'workflow', MemberRow> {
  return from.query.selectFrom('workflow').select(MEMBER_COLUMNS).where(from.oneOf(column, ids));
}

const stateOf = ({ status, end_time, revision }: MemberRow): MemberState => ({
  status,
  endTime: end_time ?? 0,
  revision,
});

const sizeOf = ({ members }: Removal): number => members.length;

export class BuiltInExecutions implements ExecutionDAOFacade {
  private readonly snapshots = new Snapshots();
  /** SQLite blocks the event loop for as long as a transaction takes. A family is never split. */
  private readonly transactionSize = new AdaptiveLimits(sizeOf);

  constructor(private readonly database: Database) {}

  readCopies(workflowIds: readonly string[]): AsyncIterable<Copy> {
    return readCopies(this.database, workflowIds, this.snapshots);
  }

  readMembers(workflowIds: readonly string[]): Promise<Member[]> {
    return readMembers(this.database, 'id', workflowIds);
  }

  /** Children are looked for after their parent was read, so one that is missed shows in the parent's revision. */
  async readFamilies(workflowIds: readonly string[]): Promise<FamilyReading> {
    const found = new Map<string, Member>();
    const readNew = async (column: 'id' | 'parent_id', ids: readonly string[]): Promise<Member[]> => {
      const members = (await readMembers(this.database, column, ids)).filter(
        ({ workflowId }) => !found.has(workflowId),
      );
      for (const member of members) found.set(member.workflowId, member);
      return members;
    };
    for (let ids = workflowIds; ids.length > 0; ) {
      ids = (await readNew('id', ids)).flatMap(({ parentId }) => parentId ?? []);
    }
    for (let ids = [...found.keys()]; ids.length > 0; ) ids = idsOf(await readNew('parent_id', ids));
    return { families: familiesOf(found), unreadable: [] };
  }

  async *removeWorkflow(
    removals: readonly Removal[],
    attribution: Attribution,
    signal?: AbortSignal,
  ): AsyncIterable<Outcome> {
    const commit = (some: readonly Removal[]): Promise<Outcome[]> => this.commit(some, attribution);
    for await (const batch of pacedBatchesOf(removals, this.transactionSize)) {
      if (signal?.aborted) return;
      for await (const attempt of isolateFailures(batch, commit, (error) => this.throwIfOutage(error))) {
        yield* attempt.failed
          ? attempt.items.map(({ members }) => ({ members, deleted: [], obstacle: failedObstacle(attempt.error) }))
          : attempt.result;
        if (signal?.aborted) return;
        await giveWay();
      }
    }
  }

  async *finishInterrupted(): AsyncIterable<Outcome> {}

  private async throwIfOutage(error: unknown): Promise<true> {
    if (error instanceof Unavailable) throw error;
    if (!(await this.database.health()).healthy) throw new Unavailable(`The database failed: ${messageOf(error)}`);
    return true;
  }

  /** A transaction that timed out counts as slow too, or each pass would fail on the same one. */
  private commit(removals: readonly Removal[], attribution: Attribution): Promise<Outcome[]> {
    const began = performance.now();
    const rows = removals.reduce((sum, removal) => sum + sizeOf(removal), 0);
    return this.database
      .transaction((tx) => this.removeAll(tx, removals, attribution))
      .finally(() => this.transactionSize.learn(rows, performance.now() - began));
  }

  private async removeAll(tx: Sql, removals: readonly Removal[], attribution: Attribution): Promise<Outcome[]> {
    await lockRetention(tx);
    const obstacleTo = await lockAndCheck(tx, removals);
    const checked = removals.map((removal) => ({ removal, obstacle: obstacleTo(removal) }));
    const notes = checked.flatMap(({ removal, obstacle }) => (obstacle ? [] : notesFor(removal, attribution)));
    await deleteWorkflows(
      tx,
      notes.map(({ member }) => member.workflowId),
    );
    await writeAudit(tx, notes, this.database.clock.now());
    return checked.map(({ removal: { members }, obstacle }) => ({
      members,
      deleted: obstacle ? [] : members,
      obstacle,
    }));
  }
}

/** For each list of runs that `keepLatest` keeps, the first that is gone or runs again. */
async function lostLaterRuns(
  tx: Sql,
  removals: readonly Removal[],
): Promise<Map<readonly Member[], Member | undefined>> {
  const lists = [...new Set(removals.flatMap(({ laterRuns = [] }) => laterRuns))];
  const rows = lists.length > 0 ? await selectMembers(tx, 'id', idsOf(lists.flat())).execute() : [];
  const current = new Map(rows.map((row) => [row.id, stateOf(row)]));
  return new Map(lists.map((runs) => [runs, runs.find((run) => !isStillFinished(run, current.get(run.workflowId)))]));
}

/** Locks the members' rows, roots first as the engine does. Returns a test for what has happened since the read. */
async function lockAndCheck(
  tx: Sql,
  removals: readonly Removal[],
): Promise<(removal: Removal) => Obstacle | undefined> {
  const ids = removals.flatMap(({ members }) => idsOf(members));
  const members = selectMembers(tx, 'id', ids);
  const rows = await tx.locking(members.orderBy(sql`parent_id IS NOT NULL`), 'wait').execute();
  const current = new Map(rows.map((row) => [row.id, stateOf(row)]));
  const children = await selectMembers(tx, 'parent_id', ids).execute();
  const grown = new Set(children.filter(({ id }) => !current.has(id)).map((child) => child.parent_id));
  const held = await heldAmong(tx, [...new Set(removals.map(({ family }) => family))].flat());
  const unsettled = await unsettledAmong(
    tx,
    removals.map(({ members }) => members[0]),
  );
  const lostAmong = await lostLaterRuns(tx, removals);
  return (removal) => {
    const hold = heldObstacle(removal.family, held);
    if (hold) return hold;
    const [{ workflowId: topId }] = removal.members;
    if (unsettled.has(topId)) return unsettledObstacle(topId);
    const lost = removal.laterRuns?.map((runs) => lostAmong.get(runs)).find((run) => run !== undefined);
    if (lost) return laterRunObstacle(lost.workflowId);
    const changed = removal.members.find(
      (member) => !isUnchanged(member, current.get(member.workflowId)) || grown.has(member.workflowId),
    );
    return changed && changedObstacle(changed.workflowId);
  };
}
