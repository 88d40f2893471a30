/** Checks the slots that policies hold: prepares without a lock, then decides under the schedule's row lock. */

import { firstBatchOf } from '../../common/batches.js';
import { MINUTE, SECOND } from '../../common/clock.js';
import { stringifyJson } from '../../common/json.js';
import type { Log } from '../../common/log.js';
import type { GroupKey } from '../due-queue.js';
import type { OutcomeTracker } from '../history/outcome-tracker.js';
import { groupByKey, keyOf, type ScheduleKey, type StoredSchedule } from '../model.js';
import { planAdmission, planLaterAdmission } from '../plan/admission.js';
import type { Plan } from '../plan/plan.js';
import type { WorkflowStarter } from '../workflow-starter.js';
import { prepareAdmission } from './admission-inputs.js';
import { briefly, type LoopParts, timeUntilWork, WHILE_LOCKED } from './loop-parts.js';

const LARGEST_BATCH = 500;
/** A batch reads all the waiting slots of its schedules twice, and may start them all. */
const BATCH = {
  rows: 3000,
  rowsOf: ({ counters }: StoredSchedule) => counters.waiting ?? 0,
  bytesOf: ({ bytes, counters }: StoredSchedule) => bytes * (counters.waiting ?? 1),
};
const MOST_BATCHES_UNDER_WAY = 4;
const WHILE_ASKING = 100;

export class AdmissionLoop {
  /** Batches that wait for a slow engine, with their schedules. The loop goes on with others meanwhile. */
  private readonly underWay = new Map<Promise<unknown>, string[]>();
  private warnedAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly parts: LoopParts & { starter: WorkflowStarter; tracker: OutcomeTracker; log: Log }) {}

  async tick(): Promise<number> {
    const { queue, capacity, clock } = this.parts;
    const wait = await timeUntilWork(this.parts, await queue.nextTime('admission'), SECOND);
    if (wait > 0) return wait;
    if (this.underWay.size >= MOST_BATCHES_UNDER_WAY) return WHILE_ASKING;

    const taken = new Set([...this.underWay.values()].flat());
    const { rows, bytes } = capacity.limits(LARGEST_BATCH);
    const due = await queue.peekDue('admission', clock.now(), { rows: rows + taken.size, bytes });
    const entries = firstBatchOf(due.entries.filter((entry) => !taken.has(keyOf(entry))).slice(0, rows), BATCH);
    if (entries.length + due.unreadable.length === 0) return taken.size > 0 ? WHILE_ASKING : WHILE_LOCKED;

    const checking = this.check(entries, [...entries, ...due.unreadable], 'skip');
    const over = checking.catch(() => {}).finally(() => this.underWay.delete(over));
    this.underWay.set(over, entries.map(keyOf));
    const outcome = await briefly(clock, checking);
    if (!outcome) {
      checking.catch((error: unknown) => this.warn(error));
      return 0;
    }
    await briefly(clock, outcome.carriedOut);
    return outcome.checked > 0 ? 0 : WHILE_LOCKED;
  }

  async drain(): Promise<void> {
    await Promise.all(this.underWay.keys());
  }

  /** Checks one schedule's waiting slots now, for a caller who waits for the outcome. */
  async checkNow(key: ScheduleKey): Promise<void> {
    const { entries } = await this.parts.queue.summaries([key]);
    await (await this.check(entries, [key], 'wait')).carriedOut;
  }

  private async check(
    seen: readonly StoredSchedule[],
    keys: readonly ScheduleKey[],
    whenLocked: 'wait' | 'skip',
  ): Promise<{ checked: number; carriedOut: Promise<unknown> }> {
    const { queue, planner, tracker, path, clock } = this.parts;
    const { dependencies, unanswered } = await prepareAdmission(queue, tracker, seen, clock.now());
    for (const error of unanswered.values()) this.warn(error);
    const seenAs = new Map(seen.map((entry) => [keyOf(entry), basisOf(entry)]));
    const { result, plans, claimed } = await planner.commit({
      purpose: 'firing',
      lock: (tx) => tx.lock(keys, whenLocked),
      async decide(rows, context, tx) {
        const entries = rows.entries.filter((entry) => seenAs.get(keyOf(entry)) === basisOf(entry));
        const groups = groupsOf(entries.filter((entry) => !unanswered.has(keyOf(entry))));
        const groupAdmits = await tx.lockGroups(groups);
        const open = groupByKey(await tx.openRows(entries));
        const backfills = groupByKey(await tx.runningBackfills(entries));
        const plans = entries.map((entry) => {
          const key = keyOf(entry);
          if (unanswered.has(key)) return planLaterAdmission(entry, context);
          const inputs = { open: open.get(key) ?? [], backfills: backfills.get(key) ?? [], dependencies, groupAdmits };
          return planAdmission(entry, context, inputs);
        });
        return { plans, result: { checked: rows.entries.length, groups } };
      },
    });
    const carriedOut = Promise.all([path.startAndSettle(claimed), this.terminate(plans), this.wake(result.groups)]);
    return { checked: result.checked, carriedOut };
  }

  /** A failure needs no handling: each waiting slot also looks again by itself. */
  private async wake(groups: readonly GroupKey[]): Promise<void> {
    const { queue, clock } = this.parts;
    if (groups.length > 0) await queue.wakeGroups(groups, clock.now()).catch((error: unknown) => this.warn(error));
  }

  /** A failure needs no handling: the run is still going, and the next check asks again. */
  private async terminate(plans: readonly Plan[]): Promise<void> {
    const { starter, log } = this.parts;
    await Promise.all(
      plans
        .flatMap(({ terminations }) => terminations)
        .map(({ workflowId, reason }) =>
          starter
            .terminate(workflowId, reason)
            .catch((error: unknown) => log.warn({ err: error, workflowId }, 'A run could not be terminated')),
        ),
    );
  }

  private warn(error: unknown): void {
    const { clock, log } = this.parts;
    if (Math.abs(clock.now() - this.warnedAt) < MINUTE) return;
    this.warnedAt = clock.now();
    log.warn({ err: error }, 'Earlier runs could not be looked up, so some slots keep waiting');
  }
}

function groupsOf(entries: readonly StoredSchedule[]): GroupKey[] {
  const groups = new Map<string, GroupKey>();
  for (const { orgId, schedule } of entries) {
    const group = schedule.policy?.concurrency?.group;
    if (group !== undefined) groups.set(`${orgId}\n${group}`, { orgId, group });
  }
  return [...groups.values()];
}

/** What was prepared holds only for the same schedule with the same policy. */
function basisOf({ incarnation, schedule }: StoredSchedule): string {
  return stringifyJson([incarnation, schedule.policy]);
}
