/** The policies that act on runs once they have started: `pauseAfterFailures`, `timeout` and group membership. */

import { SECOND } from '../../common/clock.js';
import { FAILURES } from '../../wire/runs.js';
import { millisecondsOf } from '../../wire/schedule-policy.js';
import { type HistoryRow, isGoing, outcomeOf } from '../history/row.js';
import { CLOCK_TOLERANCE } from './clock-correction.js';
import type { Draft } from './draft.js';
import { lookAgainAfter } from './due-slots.js';

/** `runs` are those that are going, and those whose outcome has not been counted. */
export function applyRunLimits(draft: Draft, runs: readonly HistoryRow[]): void {
  const { policy } = draft.schedule;
  const inOrder = runs.toSorted((a, b) => (a.startTime ?? 0) - (b.startTime ?? 0) || a.slot - b.slot);
  const { past } = draft.entry;
  if (runs.some((run) => isGoing(run) && beganAhead(run, draft.now))) past.runsAheadSince ??= draft.now;
  else if (past.runsAheadSince) past.runsAheadSince = undefined;
  for (const run of inOrder) {
    const { orgId, executionId, state } = run;
    const marks = {
      uncounted: run.uncounted && isGoing(run),
      overTimeout: (isGoing(run) && enforceTimeout(draft, run)) || run.overTimeout,
      concurrencyGroup: policy?.concurrency?.group,
    };
    if (run.uncounted && !isGoing(run)) countOutcome(draft, run);
    const changed =
      marks.uncounted !== run.uncounted ||
      marks.overTimeout !== run.overTimeout ||
      marks.concurrencyGroup !== run.concurrencyGroup;
    if (!changed) continue;
    // A slot that is being started may not have a row yet.
    if (state === 'starting') draft.wakeAt('admissionTime', draft.now + SECOND);
    else draft.plan.marks.push({ orgId, executionId, ...marks });
  }

  const latest = inOrder.findLast(isGoing);
  if (latest && policy?.pauseAfterFailures !== undefined) {
    draft.wakeAt('admissionTime', draft.now + lookAgainAfter(draft.now - (latest.startTime ?? 0), 100, 10 * SECOND));
  }
}

/** A retry or restart of the workflow gets the whole timeout again. */
const beginningOf = ({ startTime = 0, revivedTime }: HistoryRow): number => revivedTime ?? startTime;

const beganAhead = (run: HistoryRow, now: number): boolean => beginningOf(run) > now + CLOCK_TOLERANCE;

/** Returns whether the run is being terminated. */
function enforceTimeout(draft: Draft, run: HistoryRow): boolean {
  const { workflowId } = run;
  const { name, policy } = draft.schedule;
  if (policy?.timeout === undefined) return false;
  const began = (beganAhead(run, draft.now) && draft.entry.past.runsAheadSince) || beginningOf(run);
  const deadline = began + millisecondsOf(policy.timeout);
  const overdue = draft.now - deadline;
  draft.wakeAt('admissionTime', overdue < 0 ? deadline : draft.now + lookAgainAfter(overdue, 250, 30 * SECOND));
  if (overdue < 0 || workflowId === undefined) return false;
  const limit = typeof policy.timeout === 'number' ? `${policy.timeout} ms` : policy.timeout;
  const reason = `Ran for longer than ${limit}, the policy.timeout of the schedule '${name}'`;
  draft.plan.terminations.push({ workflowId, reason });
  return true;
}

/** A terminated or unknown run neither adds to the count nor resets it. */
function countOutcome(draft: Draft, run: HistoryRow): void {
  const { counters, schedule } = draft.entry;
  const limit = schedule.policy?.pauseAfterFailures;
  if (limit === undefined || (run.startTime ?? 0) < (counters.failuresSince ?? 0)) return;
  if (run.state === 'completed') counters.failuresInARow = undefined;
  if (!FAILURES.includes(outcomeOf(run))) return;
  counters.failuresInARow = (counters.failuresInARow ?? 0) + 1;
  if (counters.failuresInARow < limit || schedule.paused) return;
  const failures = limit === 1 ? 'a failure' : `${limit} failures in a row`;
  draft.redefine({ paused: true, pausedReason: `Paused after ${failures} (pauseAfterFailures)` });
  draft.rest();
  draft.plan.pausedItself = true;
}
