/** Brings what a schedule remembers of its runs up to date, and pauses it after too many failures in a row. */

import { isFinal, type WorkflowStatus } from '../../wire/start-request.js';
import type { ObservedRun } from '../due-queue.js';
import type { Run, RunStatus } from '../model.js';
import { limitsOverlap } from './policy.js';
import type { SchedulePlan } from './schedule-plan.js';

/** What the engine said of the workflows that it was asked about. */
export type Statuses = ReadonlyMap<string, WorkflowStatus | 'DELETED'>;

const FAILURES: readonly RunStatus[] = ['NOT_STARTED', 'FAILED', 'TIMED_OUT'];

export function isOver(status: RunStatus): boolean {
  return isFinal(status) || status === 'NOT_STARTED' || status === 'DELETED';
}

/** A workflow that began after the engine was asked counts as running. One that was deleted keeps a known outcome. */
export function statusOf(run: ObservedRun, statuses: Statuses): RunStatus {
  if (run.startFailed) return 'NOT_STARTED';
  if (run.workflowId === undefined) return run.status;
  const seen = statuses.get(run.workflowId);
  if (seen === undefined) return run.status === 'POLLED' ? 'RUNNING' : run.status;
  return seen === 'DELETED' && isOver(run.status) ? run.status : seen;
}

/** Answers with the runs that are still going. */
export function observeRuns(schedule: SchedulePlan, runs: readonly ObservedRun[], statuses: Statuses): Run[] {
  const { plan, entry } = schedule;
  const inOrder = runs.toSorted((a, b) => a.startTime - b.startTime || a.slot - b.slot);
  const going: Run[] = [];
  for (const old of inOrder) {
    const status = statusOf(old, statuses);
    const counts = old.startTime >= (entry.notes.failuresSince ?? 0);
    if (counts && !isOver(old.status) && isOver(status)) countOutcome(schedule, status);
    // Under an overlap rule the latest run stays watched, because a user may retry it.
    const watched = !isOver(status) || (old === inOrder.at(-1) && limitsOverlap(entry.schedule.policy));
    const run = { ...old, status, watched };
    if (!watched && !entry.notes.hasDependents) plan.forgottenRuns.push(run);
    else if (status !== old.status || !watched) plan.runs.push(run);
    if (!isOver(status)) going.push(run);
  }
  return going;
}

/** A terminated or deleted run neither adds to the count nor resets it. */
function countOutcome(schedule: SchedulePlan, status: RunStatus): void {
  const { notes } = schedule.entry;
  const limit = schedule.schedule.policy?.pauseAfterFailures;
  if (limit === undefined) return;
  if (status === 'COMPLETED') notes.failuresInARow = undefined;
  if (!FAILURES.includes(status)) return;
  notes.failuresInARow = (notes.failuresInARow ?? 0) + 1;
  if (notes.failuresInARow < limit || schedule.schedule.paused) return;
  const failures = limit === 1 ? 'a failure' : `${limit} failures in a row`;
  schedule.redefine({ paused: true, pausedReason: `Paused after ${failures} (pauseAfterFailures)` });
  schedule.rest();
  schedule.plan.pausedThemselves.push(schedule.entry);
}
