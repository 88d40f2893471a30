/** Hands the alerts what the scheduler records, inside the transactions that record it. */

import { DeadlineWatch } from '../alerts/deadline-watch.js';
import { type EndedRun, problemOfPause, problemOfRun, problemOfSkip, successOfRun } from '../alerts/problems.js';
import type { AlertRecorder } from '../alerts/recorder.js';
import { Loop } from '../common/lifecycle.js';
import type { Plan } from '../scheduler/plan/plan.js';
import type { WorkflowReport, WorkflowStarter } from '../scheduler/workflow-starter.js';
import { SqlAlertTransaction } from '../storage/alerts/alert-transaction.js';
import { dropDeadlines, SqlDeadlineStore, updateDeadlines } from '../storage/alerts/deadline-store.js';
import type { Platform } from './part.js';

const hasDeadline = ({ before, after }: Plan): boolean =>
  (after.schedule.policy?.succeedWithin ?? before?.schedule.policy?.succeedWithin) !== undefined;

export function listenToScheduler({ historyWriter, clock }: Platform, recorder: AlertRecorder): void {
  historyWriter.listen(async (tx, changes) => {
    const runs = changes.flatMap(({ row, previous }): EndedRun[] => (row.state === previous ? [] : [row]));
    await recorder.record(new SqlAlertTransaction(tx), {
      problems: runs.flatMap((run) => problemOfRun(run) ?? []),
      successes: runs.flatMap((run) => successOfRun(run) ?? []),
    });
  });

  historyWriter.onPlans(async (tx, plans) => {
    const now = clock.now();
    const eventful = plans.filter(({ newSkips, pausedItself }) => newSkips.length > 0 || pausedItself);
    const problems = eventful.flatMap(({ after, newSkips, pausedItself }) => [
      ...newSkips.flatMap((skip) => problemOfSkip(after, skip) ?? []),
      ...(pausedItself ? [problemOfPause(after, after.schedule.pausedReason ?? '', now)] : []),
    ]);
    const deleted = plans.filter((plan) => plan.deleted).map(({ after }) => after);
    await recorder.record(new SqlAlertTransaction(tx), { problems, deleted });

    const saved = plans.filter((plan) => (plan.redefined || !plan.before) && !plan.deleted && hasDeadline(plan));
    await updateDeadlines(
      tx,
      saved.map(({ after }) => after),
      now,
    );
    await dropDeadlines(tx, deleted);
  });
}

async function completedRuns(starter: WorkflowStarter, workflowIds: readonly string[]): Promise<Map<string, number>> {
  const reports: Iterable<[string, WorkflowReport]> =
    (await starter.reports?.(workflowIds.map((workflowId) => ({ workflowId })))) ??
    [...(await starter.statuses(workflowIds))].map(([id, status]) => [id, { status }]);
  return new Map(
    [...reports].flatMap(([id, { status, endTime = 0 }]) => (status === 'COMPLETED' ? [[id, endTime]] : [])),
  );
}

export function watchDeadlines(
  { database, events, clock, log }: Platform,
  recorder: AlertRecorder,
  starter: WorkflowStarter,
): Loop {
  const deadlines = new SqlDeadlineStore(database);
  const watch = new DeadlineWatch({ deadlines, recorder, clock, completedRuns: (ids) => completedRuns(starter, ids) });
  const loop = new Loop({ name: 'deadlines', clock, log, tick: () => watch.tick() });
  deadlines.onChange(() => loop.wake());
  events.on('clockStepped', ({ step }) => {
    if (step < 0) watch.noteStepBack();
    loop.wake();
  });
  return loop;
}
