/** Asks the engine what has become of runs, in bounded batches, and writes the answers to the history. */

import { isolateFailures } from '../../common/batches.js';
import { type Clock, MINUTE, SECOND } from '../../common/clock.js';
import type { Log } from '../../common/log.js';
import type { DueQueue } from '../due-queue.js';
import type { ReportRequest, WorkflowReport, WorkflowStarter } from '../workflow-starter.js';
import { isUnchecked, withReport, workflowStatusOf } from './outcomes.js';
import type { HistoryRow } from './row.js';
import type { HistoryUpkeep } from './store.js';

const CHECKED_AT_ONCE = 200;
/** With the batch size, this bounds the load on the engine. */
const SHORTEST_REST = 100;
const LONGEST_ASKING = 5 * SECOND;

export interface TrackerParts {
  upkeep: HistoryUpkeep;
  queue: DueQueue;
  starter: WorkflowStarter;
  clock: Clock;
  log: Log;
}

/** The runs whose present state one schedule needs. */
export interface Need {
  key: string;
  runs: readonly HistoryRow[];
}

export interface Refreshed {
  /** By execution id. */
  changed: Map<string, HistoryRow>;
  /** The engine's error, by the key of each need that it did not answer. */
  unanswered: Map<string, unknown>;
}

export class OutcomeTracker {
  private warnedAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly parts: TrackerParts) {}

  get mustPoll(): boolean {
    return this.parts.upkeep.source === 'polled';
  }

  /** The routine check of the runs whose time has come. */
  async tick(): Promise<number> {
    const { upkeep, queue, starter, clock, log } = this.parts;
    const began = clock.now();
    const wait = ((await upkeep.nextCheckTime()) ?? Infinity) - began;
    if (wait > 0) return Math.min(Math.max(wait, SHORTEST_REST), SECOND);

    const due = await upkeep.takeDueChecks(began, CHECKED_AT_ONCE);
    const needs = due.map((run) => ({ key: run.executionId, runs: [run] }));
    const { changed, unanswered } = await this.ask(needs, 'routine');
    // A revived run has a new deadline, which only the admission check can work out.
    const revived = [...due, ...changed.values()].filter((run) => run.state === 'running' && run.revivedTime);
    if (revived.length > 0) await queue.wakeAdmission(revived, clock.now());
    if (unanswered.size === 0) return Math.max(SHORTEST_REST, Math.min(clock.now() - began, SECOND));

    if (starter.capacity() > 0 && Math.abs(began - this.warnedAt) >= MINUTE) {
      this.warnedAt = began;
      log.warn({ err: [...unanswered.values()][0] }, 'The outcomes of some runs could not be read; trying again');
    }
    return SECOND;
  }

  /** Brings these runs up to date now, for a decision that depends on them. */
  refresh(needs: readonly Need[]): Promise<Refreshed> {
    const mayBeStale = ({ checkTime }: HistoryRow): boolean => this.mustPoll || checkTime !== undefined;
    return this.ask(
      needs.map(({ key, runs }) => ({ key, runs: runs.filter(mayBeStale) })),
      'exact',
    );
  }

  /** One unreadable run holds up only the needs that include it. */
  private async ask(needs: readonly Need[], precision: 'routine' | 'exact'): Promise<Refreshed> {
    const { starter, clock } = this.parts;
    const began = clock.now();
    const refreshed: Refreshed = { changed: new Map(), unanswered: new Map() };
    const attempts = isolateFailures(
      needs.filter(({ runs }) => runs.some(({ workflowId }) => workflowId)),
      (some) =>
        this.update(
          some.flatMap(({ runs }) => runs),
          precision,
        ),
      () => starter.capacity() > 0 && clock.now() - began < LONGEST_ASKING,
    );
    for await (const attempt of attempts) {
      if (attempt.failed) for (const { key } of attempt.items) refreshed.unanswered.set(key, attempt.error);
      else for (const row of attempt.result) refreshed.changed.set(row.executionId, row);
    }
    return refreshed;
  }

  private async update(runs: readonly HistoryRow[], precision: 'routine' | 'exact'): Promise<HistoryRow[]> {
    const { upkeep, clock } = this.parts;
    const requests = new Map<string, ReportRequest>();
    for (const run of runs) {
      // The engine may leave out the details of a status that has not changed, and an unchecked run lacks them.
      const needsDetails = precision === 'exact' || (isUnchecked(run) && run.state !== 'unknown');
      const lastStatus = needsDetails ? undefined : (workflowStatusOf(run) ?? 'RUNNING');
      if (run.workflowId) requests.set(run.workflowId, { workflowId: run.workflowId, lastStatus });
    }
    const reports = await this.reports([...requests.values()]);
    const news = runs
      .flatMap((seen) => (seen.workflowId ? { seen, report: reports.get(seen.workflowId) } : []))
      .filter(({ seen, report }) => withReport(seen, report, clock.now(), upkeep.source) !== seen);
    return news.length > 0 ? upkeep.applyReports(news, clock.now()) : [];
  }

  private async reports(requests: readonly ReportRequest[]): Promise<Map<string, WorkflowReport>> {
    const { starter } = this.parts;
    if (starter.reports) return starter.reports(requests);
    const statuses = await starter.statuses(requests.map(({ workflowId }) => workflowId));
    return new Map([...statuses].map(([workflowId, status]) => [workflowId, { status }]));
  }
}
