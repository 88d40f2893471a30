/** `DueQueue` in SQL: each lane is an indexed time on the schedule's row. */

import { sql } from 'kysely';
import type { DueQueue, Lane, Overdue, Rows, ScheduleTransaction } from '../../scheduler/due-queue.js';
import type { Database } from '../database.js';
import { writeMetadata } from '../metadata.js';
import { FIRING_PAUSED, SqlScheduleReader, TIME_COLUMNS } from './reader.js';
import { readRows } from './schedule-rows.js';
import { SqlScheduleTransaction } from './transaction.js';

const TOPIC = 'schedules';

export class SqlDueQueue extends SqlScheduleReader implements DueQueue {
  constructor(private readonly database: Database) {
    super(database);
  }

  async nextTime(lane: Lane): Promise<number | undefined> {
    const column = TIME_COLUMNS[lane];
    const times = this.sql.query.selectFrom('workflow_schedule').select(column).where(column, 'is not', null);
    return (await times.orderBy(column).limit(sql.lit(1)).executeTakeFirst())?.[column] ?? undefined;
  }

  async peekDue(lane: Lane, now: number, limit: number): Promise<Rows> {
    return readRows(await this.selectDue(lane, now, limit).execute());
  }

  transaction<Result>(work: (tx: ScheduleTransaction) => Promise<Result>): Promise<Result> {
    return this.database.transaction((tx) => work(new SqlScheduleTransaction(tx)));
  }

  setFiringPaused(paused: boolean): Promise<void> {
    return writeMetadata(this.sql, FIRING_PAUSED, String(paused));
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

  onChange(listener: () => void): () => void {
    return this.database.listen(TOPIC, listener);
  }
}
