/** Storage of the run history. Plans and settlements write most rows, through `DueQueue` and `Leases`. */

import type { Page } from '../../wire/replies.js';
import type { OutcomeCounts, Problem } from '../../wire/runs.js';
import type { ScheduleKey, Span } from '../model.js';
import type { WorkflowReport } from '../workflow-starter.js';
import type { OutcomeSource } from './outcomes.js';
import type { HistoryKey, HistoryRow, RunState } from './row.js';
import type { KnownSlots } from './slot-status.js';

/** A row's place in the newest-first order. */
export type Position = Pick<HistoryRow, 'slot' | 'createdTime' | 'executionId'>;

export interface HistoryQuery {
  orgId: string;
  /** Without an incarnation, also the deleted schedules of that name. */
  schedule?: { scheduleName: string; incarnation?: string };
  /** Without a value, any value of the key. */
  tag?: { key: string; value?: string };
  workflowName?: string;
  states?: readonly RunState[];
  /** Rows with a slot in this span. */
  span?: Partial<Span>;
  after?: Position;
  limit: number;
}

export type StatsRow = Pick<HistoryRow, 'slot' | 'state' | 'lastSlot' | 'slotCount' | 'startTime' | 'endTime'>;

export interface StoredProblem {
  scheduleName: string;
  problem: Problem;
  since: number;
  /** For a schedule that paused itself. The others have their reason in `row`. */
  reason: string | undefined;
  row: HistoryRow | undefined;
}

/** Reads for requests. None can delay firing. A POLLED record that has no row yet is returned as a `starting` one. */
export interface HistoryReader {
  /** Newest first. */
  page(query: HistoryQuery, signal?: AbortSignal): Promise<HistoryRow[]>;
  /** The newest `limit` rows of each schedule, in no order. */
  latest(keys: readonly HistoryKey[], limit: number): Promise<HistoryRow[]>;
  find(orgId: string, executionIds: readonly string[]): Promise<HistoryRow[]>;
  /** The incarnations of those schedules that exist, by name. Undefined for a row that another program wrote. */
  liveIncarnations(orgId: string, names: readonly string[]): Promise<Map<string, string | undefined>>;
  /** That of the name's newest row. */
  lastIncarnation(key: ScheduleKey): Promise<string | undefined>;
  /** For each row, by execution id: how many of its slots a later backfill or rerun has completed, unless none. */
  madeUp(rows: readonly HistoryRow[]): Promise<Map<string, number>>;
  /** Oldest first. */
  statsRows(key: HistoryKey, span: Partial<Span>, signal?: AbortSignal): Promise<StatsRow[]>;
  knownSlots(key: HistoryKey, span: Span): Promise<KnownSlots>;
  /** By backfill id, without the skipped slots. */
  backfillOutcomes(key: HistoryKey, span: Span): Promise<Map<string, OutcomeCounts>>;
  /** One for each schedule that needs attention, the most recent first. */
  problems(orgId: string, start: number, size: number): Promise<Page<StoredProblem>>;
}

export interface PruningRule {
  /** Rows that ended before this time are old. */
  before: number;
  maxRows: number;
  keepLatest: number;
}

/** What the loops do to the history by themselves. */
export interface HistoryUpkeep {
  readonly source: OutcomeSource;
  nextCheckTime(): Promise<number | undefined>;
  /** Moves their next check on, so that no other node takes the same runs. */
  takeDueChecks(now: number, limit: number): Promise<HistoryRow[]>;
  /** The checks that are due after `laterThan` are due at `time` instead. */
  advanceChecks(laterThan: number, time: number): Promise<void>;
  /** Passes over a run that has changed since it was `seen`. Returns the rows as they now are. */
  applyReports(
    news: readonly { seen: HistoryRow; report: WorkflowReport | undefined }[],
    now: number,
  ): Promise<HistoryRow[]>;
  /** The next histories in any org, deleted schedules' included. */
  historiesAfter(key: HistoryKey | undefined): Promise<HistoryKey[]>;
  /** One bounded step. Returns the keys that it did not finish. */
  prune(keys: readonly HistoryKey[], rule: PruningRule): Promise<HistoryKey[]>;
}
