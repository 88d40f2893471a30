/** Checks deadlines as they pass, on any node. Of two nodes that check one schedule, only the first records its verdict. */

import { type Clock, SECOND } from '../common/clock.js';
import { waitAtMost } from '../common/lifecycle.js';
import { type DeadlineCheck, judgeDeadlines, runsToConfirm } from './deadlines.js';
import type { AlertRecorder } from './recorder.js';
import type { DeadlineStore } from './stores.js';

const BATCH = 200;
const ENGINE_TIMEOUT = 5 * SECOND;
/** In case a notice from another node is lost. */
const LONGEST_SLEEP = 5 * SECOND;

interface WatchParts {
  deadlines: DeadlineStore;
  recorder: AlertRecorder;
  clock: Clock;
  /** The end time of each of these workflows that has completed. */
  completedRuns(workflowIds: readonly string[]): Promise<Map<string, number>>;
}

export class DeadlineWatch {
  private hasSteppedBack = false;

  constructor(private readonly parts: WatchParts) {}

  noteStepBack(): void {
    this.hasSteppedBack = true;
  }

  /** Answers with how long to sleep. */
  async tick(): Promise<number> {
    const { deadlines, recorder, clock } = this.parts;
    const now = clock.now();
    if (this.hasSteppedBack) await deadlines.rewind(now);
    this.hasSteppedBack = false;
    const wait = ((await deadlines.nextDueTime()) ?? Number.POSITIVE_INFINITY) - now;
    if (wait > 0) return Math.min(wait, LONGEST_SLEEP);

    const checks = await deadlines.due(now, BATCH);
    const completed = await this.confirm(checks, now);
    const verdicts = checks.map((check) => ({ check, ...judgeDeadlines(check, now, completed) }));
    await deadlines.settle(verdicts, (tx, problems, successes) => recorder.record(tx, { problems, successes }));
    return 0;
  }

  /** Attached, the history learns of a run's end some seconds later. An engine that does not answer confirms nothing. */
  private async confirm(checks: readonly DeadlineCheck[], now: number): Promise<Map<string, number>> {
    const { clock, completedRuns } = this.parts;
    const ids = checks.flatMap((check) => runsToConfirm(check, now));
    if (ids.length === 0) return new Map();
    const answer = completedRuns(ids).catch(() => undefined);
    return (await waitAtMost(clock, ENGINE_TIMEOUT, answer)) ?? new Map();
  }
}
