/** The gate's lane: asks the engine about earlier runs, then decides under the schedule's row lock. */

import { MINUTE, SECOND } from '../../common/clock.js';
import { stringifyJson } from '../../common/json.js';
import type { Log } from '../../common/log.js';
import { type Entry, groupByKey, keyOf, type ScheduleKey } from '../model.js';
import { completeIfDone } from '../plan/backfill.js';
import { judgeAtGate } from '../plan/gate.js';
import type { Plan } from '../plan/plan.js';
import { SchedulePlan } from '../plan/schedule-plan.js';
import type { WorkflowStarter } from '../workflow-starter.js';
import { gatherEvidence } from './gate-evidence.js';
import { briefly, type LaneParts, timeUntilWork, WHILE_LOCKED } from './lane.js';

const LARGEST_BATCH = 500;
/** A batch reads all the waiting slots of its schedules, twice. */
const MOST_SLOTS_IN_A_BATCH = 3000;
const MOST_BATCHES_UNDER_WAY = 4;
const WHILE_ASKING = 100;

export class GateLane {
  /** Batches that wait for a slow engine, with their schedules. The lane goes on with others meanwhile. */
  private readonly underWay = new Map<Promise<unknown>, string[]>();
  private warnedAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly parts: LaneParts & { starter: WorkflowStarter; log: Log }) {}

  async turn(): Promise<number> {
    const { queue, dispatcher, clock } = this.parts;
    const wait = await timeUntilWork(this.parts, await queue.nextTime('gate'), SECOND);
    if (wait > 0) return wait;
    if (this.underWay.size >= MOST_BATCHES_UNDER_WAY) return WHILE_ASKING;

    const taken = new Set([...this.underWay.values()].flat());
    const due = await queue.peekDue('gate', clock.now(), Math.min(LARGEST_BATCH, dispatcher.room()) + taken.size);
    const entries = firstBatchOf(due.entries.filter((entry) => !taken.has(keyOf(entry))));
    if (entries.length + due.unreadable.length === 0) return taken.size > 0 ? WHILE_ASKING : WHILE_LOCKED;

    const judging = this.judge(entries, [...entries, ...due.unreadable], 'skip');
    const over = judging.catch(() => {}).finally(() => this.underWay.delete(over));
    this.underWay.set(over, entries.map(keyOf));
    const outcome = await briefly(clock, judging);
    if (!outcome) {
      judging.catch((error: unknown) => this.warn(error));
      return 0;
    }
    await briefly(clock, outcome.carriedOut);
    return outcome.judged > 0 ? 0 : WHILE_LOCKED;
  }

  async drain(): Promise<void> {
    await Promise.all(this.underWay.keys());
  }

  /** Judges one schedule's waiting slots now, for a caller who waits for the outcome. */
  async visit(key: ScheduleKey): Promise<void> {
    const { entries } = await this.parts.queue.entries([key]);
    const { carriedOut } = await this.judge(entries, [key], 'wait');
    await carriedOut;
  }

  private async judge(
    seen: readonly Entry[],
    keys: readonly ScheduleKey[],
    whenLocked: 'wait' | 'skip',
  ): Promise<{ judged: number; carriedOut: Promise<unknown> }> {
    const { queue, planner, starter, clock } = this.parts;
    const evidence = await gatherEvidence(queue, starter, seen, clock);
    if (evidence.unanswered.size > 0) this.warn(evidence.fault);
    const seenAs = new Map(seen.map((entry) => [keyOf(entry), basisOf(entry)]));
    const { result, plan, dispatch } = await planner.commit({
      lock: (tx) => tx.lock(keys, whenLocked),
      decide: async (plan, rows, tx) => {
        const entries = rows.entries.filter((entry) => seenAs.get(keyOf(entry)) === basisOf(entry));
        const waiting = groupByKey(await tx.waitingSlots(entries));
        const runs = groupByKey(await tx.watchedRuns(entries));
        for (const backfill of await tx.runningBackfills(entries)) plan.backfills.set(backfill.id, backfill);
        for (const entry of entries) {
          const key = keyOf(entry);
          judgeAtGate(new SchedulePlan(plan, entry), waiting.get(key) ?? [], runs.get(key) ?? [], evidence);
        }
        plan.backfills.forEach(completeIfDone);
        return rows.entries.length;
      },
    });
    return { judged: result, carriedOut: Promise.all([dispatch(), this.terminate(plan)]) };
  }

  private warn(error: unknown): void {
    const { clock, log } = this.parts;
    if (Math.abs(clock.now() - this.warnedAt) < MINUTE) return;
    this.warnedAt = clock.now();
    log.warn({ err: error }, 'Earlier runs could not be looked up, so some slots wait at the gate');
  }

  /** A failure needs no handling: the slot still waits, and the next visit asks again. */
  private async terminate({ terminations }: Plan): Promise<void> {
    const { starter, log } = this.parts;
    await Promise.all(
      terminations.map(({ workflowId, reason }) =>
        starter
          .terminate(workflowId, reason)
          .catch((error: unknown) => log.warn({ err: error, workflowId }, 'An earlier run was not terminated')),
      ),
    );
  }
}

function firstBatchOf(due: readonly Entry[]): Entry[] {
  let slots = 0;
  return due.slice(0, LARGEST_BATCH).filter(({ notes }, index) => {
    slots += notes.waiting ?? 0;
    return index === 0 || slots <= MOST_SLOTS_IN_A_BATCH;
  });
}

/** Evidence holds only while the policy is the same and no other node has judged the schedule since. */
function basisOf({ incarnation, schedule, notes }: Entry): string {
  return stringifyJson([incarnation, schedule.policy, notes.gateVisits]);
}
