/** The one way in which history rows are written. Listeners run in the same transaction, so they commit with the cause. */

import { sql } from 'kysely';
import { z } from 'zod';
import type { Events } from '../../../common/events.js';
import { type OutcomeSource, withReport } from '../../../scheduler/history/outcomes.js';
import { type HistoryChange, type HistoryRow, isGoing } from '../../../scheduler/history/row.js';
import type { Plan } from '../../../scheduler/plan/plan.js';
import type { WorkflowReport } from '../../../scheduler/workflow-starter.js';
import { OUTCOMES } from '../../../wire/runs.js';
import type { Database, Sql } from '../../database.js';
import { LOCAL_TOPIC } from '../../topics.js';
import { noteFailures } from './problems.js';
import { allColumns, changingColumns, ROW_KEY, readHistoryRow } from './rows.js';

/** Workflow, schedule and history rows may be locked already, so a listener must not wait for any of those. */
export type Listener<Item> = (tx: Sql, items: readonly Item[]) => Promise<void>;

/**
 * Reads the reports of an engine that shares the database, and locks their workflows until the transaction ends. Those
 * that another transaction has locked are left out.
 */
export type LockReports = (tx: Sql, workflowIds: readonly string[]) => Promise<Map<string, WorkflowReport>>;

const ENDED_TOPIC = `${LOCAL_TOPIC}runs-ended`;
const endedRuns = z.array(z.tuple([z.enum(OUTCOMES), z.number().nullable()]));

export class HistoryWriter {
  private readonly listeners: Listener<HistoryChange>[] = [];
  private readonly planListeners: Listener<Plan>[] = [];
  private engine: LockReports | undefined;

  constructor(
    private readonly database: Database,
    events?: Events,
  ) {
    database.listen(ENDED_TOPIC, (payload) => {
      for (const [outcome, duration] of endedRuns.parse(JSON.parse(payload))) {
        events?.emit('runEnded', { outcome, duration: duration ?? undefined });
      }
    });
  }

  get source(): OutcomeSource {
    return this.engine ? 'pushed' : 'polled';
  }

  /** Hears of every row that is written, once across all nodes. */
  listen(listener: Listener<HistoryChange>): void {
    this.listeners.push(listener);
  }

  /** Hears of the plans of each transaction, after they are written. */
  onPlans(listener: Listener<Plan>): void {
    this.planListeners.push(listener);
  }

  /**
   * For an engine that shares the database, and calls `push` as workflows end or are revived. No outcome is missed: a
   * workflow changes either before its settling locks it and reads its report, or after its row exists.
   */
  receiveFrom(engine: LockReports): void {
    this.engine = engine;
  }

  async lockReports(tx: Sql, workflowIds: readonly string[]): Promise<Map<string, WorkflowReport>> {
    return this.engine && workflowIds.length > 0 ? this.engine(tx, workflowIds) : new Map();
  }

  /** The reports are by workflow id, which on such an engine is the execution id. */
  async push(tx: Sql, reports: ReadonlyMap<string, WorkflowReport>): Promise<void> {
    const now = this.database.clock.now();
    const rows = (await this.lock(tx, [...reports.keys()])).filter(({ workflowId }) => workflowId !== undefined);
    await this.write(
      tx,
      rows.flatMap((old) => changeOf(old, withReport(old, reports.get(old.executionId), now, 'pushed'))),
    );
  }

  /** In one order, so that those who lock them cannot deadlock. */
  async lock(tx: Sql, executionIds: readonly string[]): Promise<HistoryRow[]> {
    if (executionIds.length === 0) return [];
    const rows = tx.query.selectFrom('schedule_history').selectAll().where(tx.oneOf('execution_id', executionIds));
    return (await tx.locking(rows.orderBy(sql`execution_id`), 'wait').execute()).map(readHistoryRow);
  }

  /** The rows that exist must be locked, or belong to a locked schedule and wait or be skipped. */
  async write(tx: Sql, changes: readonly HistoryChange[]): Promise<void> {
    if (changes.length === 0) return;
    await this.writeQuietly(tx, changes);
    for (const listener of this.listeners) await listener(tx, changes);
    const ended = changes.flatMap(({ row, previous }) => {
      const { state, workflowId, startTime = 0, endTime } = row;
      if (state === previous || state === 'waiting' || state === 'skipped' || isGoing(row)) return [];
      return [[state, workflowId && endTime !== undefined && state !== 'unknown' ? endTime - startTime : null]];
    });
    if (ended.length > 0) await tx.notify(ENDED_TOPIC, JSON.stringify(ended));
  }

  /** For outcomes from before the history was kept, which must raise nothing. */
  async writeQuietly(tx: Sql, changes: readonly HistoryChange[]): Promise<void> {
    // A skip that grows may have been pruned, so it is inserted too.
    const added = changes.filter(({ previous }) => previous === undefined || previous === 'skipped');
    const changed = changes.filter(({ previous }) => previous !== undefined);
    await tx.insertMany(
      'schedule_history',
      added.map(({ row }) => allColumns(row)),
      'ignore',
    );
    await tx.updateMany(
      'schedule_history',
      ROW_KEY,
      changed.map(({ row }) => changingColumns(row)),
    );
    await noteFailures(tx, changes, this.database.clock.now());
  }

  async plansWritten(tx: Sql, plans: readonly Plan[]): Promise<void> {
    if (plans.length > 0) for (const listener of this.planListeners) await listener(tx, plans);
  }
}

/** Nothing when `row` is `old` itself. */
export function changeOf(old: HistoryRow, row: HistoryRow): HistoryChange[] {
  return row === old ? [] : [{ row, previous: old.state }];
}
