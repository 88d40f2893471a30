/** `DueQueue` in SQL: each kind of work is an indexed time on the schedule's row. */

import { sql } from 'kysely';
import type { Change } from '../../common/changes.js';
import { SECOND } from '../../common/clock.js';
import type {
  DueQueue,
  GroupKey,
  KeyFilter,
  Overdue,
  Rows,
  ScheduleTransaction,
  Work,
} from '../../scheduler/due-queue.js';
import type { ScheduleKey } from '../../scheduler/model.js';
import { lookAgainAfter } from '../../scheduler/plan/due-slots.js';
import type { ClaimLimits } from '../../scheduler/record-store.js';
import { recordChanges } from '../change-log.js';
import type { Database } from '../database.js';
import { readMetadata, writeMetadata } from '../metadata.js';
import { ofSchedules } from './conditions.js';
import { setFiringSwitch } from './firing-switch.js';
import { readGroup } from './history/groups.js';
import type { HistoryWriter } from './history/writer.js';
import { SqlScheduleReader, TIME_COLUMNS } from './reader.js';
import { keysAfter } from './schedule-keys.js';
import { SqlScheduleTransaction } from './transaction.js';

const TOPIC = 'schedules';
const ZONE_DATA = 'zone-data';
/** Not at once, so that a slot that cannot use its place does not keep the admission loop spinning. */
const WHEN_GROUP_HAS_ROOM = 20;

export class SqlDueQueue extends SqlScheduleReader implements DueQueue {
  constructor(
    private readonly database: Database,
    private readonly writer: HistoryWriter,
  ) {
    super(database);
  }

  async nextTime(work: Work): Promise<number | undefined> {
    const column = TIME_COLUMNS[work];
    const times = this.sql.query.selectFrom('workflow_schedule').select(column).where(column, 'is not', null);
    return (await times.orderBy(column).limit(sql.lit(1)).executeTakeFirst())?.[column] ?? undefined;
  }

  keysAfter(after: ScheduleKey | undefined, limit: number, filter: KeyFilter): Promise<ScheduleKey[]> {
    return keysAfter(this.database.reader(), after, limit, filter);
  }

  zoneDataVersion(): Promise<string | undefined> {
    return readMetadata(this.sql, ZONE_DATA);
  }

  setZoneDataVersion(version: string): Promise<void> {
    return writeMetadata(this.sql, ZONE_DATA, version);
  }

  peekDue(work: Work, now: number, limits: ClaimLimits): Promise<Rows> {
    return this.readDue(work, now, limits, 'peek');
  }

  transaction<Result>(work: (tx: ScheduleTransaction) => Promise<Result>): Promise<Result> {
    return this.database.transaction((tx) => work(new SqlScheduleTransaction(tx, this.writer)));
  }

  setFiringPaused(paused: boolean, change: Change): Promise<void> {
    return this.database.transaction(async (tx) => {
      if (await setFiringSwitch(tx, paused, change.time)) await recordChanges(tx, [change]);
    });
  }

  /** While a group is full, its oldest slot keeps looking on behalf of all the others. */
  async wakeGroups(groups: readonly GroupKey[], now: number): Promise<void> {
    const byWait = new Map<number, ScheduleKey[]>();
    for (const group of groups) {
      const { free, lastStart = now, next } = await readGroup(this.sql, group);
      const wait = free > 0 ? WHEN_GROUP_HAS_ROOM : lookAgainAfter(now - lastStart, 100, SECOND);
      if (next.length > 0) byWait.set(wait, [...(byWait.get(wait) ?? []), ...next]);
    }
    for (const [wait, keys] of byWait) await this.wakeAdmission(keys, now + wait);
  }

  wakeAdmission(keys: readonly ScheduleKey[], time: number): Promise<void> {
    return this.database.transaction(async (tx) => {
      const later = tx.query
        .selectFrom('workflow_schedule')
        .select(['org_id', 'schedule_name'])
        .where(ofSchedules(tx, keys))
        .where(sql<boolean>`coalesce(gate_time > ${time}, TRUE) AND unreadable IS NULL`);
      const rows = await tx.locking(later.orderBy('org_id').orderBy('schedule_name'), 'wait').execute();
      await tx.updateMany(
        'workflow_schedule',
        ['org_id', 'schedule_name'],
        rows.map((row) => ({ ...row, gate_time: time })),
      );
    });
  }

  async overdue(now: number): Promise<Overdue> {
    const { rows } = await sql<Record<'due' | 'behind' | 'polled' | 'unreadable', number | null>>`SELECT
      (SELECT min(next_run_time) FROM workflow_schedule) AS due,
      (SELECT min(cursor_time) FROM workflow_schedule WHERE backlog_time IS NOT NULL AND cursor_time > 0
         AND coalesce(next_run_time, paused) IS NULL AND unreadable IS NULL) AS behind,
      (SELECT min(scheduled_time) FROM workflow_schedule_execution
         WHERE state = 'POLLED' AND coalesce(origin, 'cron') = 'cron') AS polled,
      (SELECT count(*) FROM workflow_schedule WHERE unreadable IS NOT NULL) AS unreadable`.execute(this.sql.query);
    const { due, behind, polled, unreadable } = rows[0] ?? {};
    const oldest = Math.min(due ?? now, behind ?? now, polled ?? now);
    return { oldestSlot: oldest < now ? oldest : undefined, unreadable: unreadable ?? 0 };
  }

  announceChange(): Promise<void> {
    return this.database.notify(TOPIC);
  }

  hearsChanges(): boolean {
    return this.database.hearsAllNodes();
  }

  onChange(listener: () => void): () => void {
    return this.database.listen(TOPIC, listener);
  }
}
