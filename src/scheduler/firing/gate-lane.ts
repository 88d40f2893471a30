/** The gate's lane: asks the engine about earlier runs, then decides under the schedule's row lock. */

import { SECOND } from '../../clock.js';
import { stringifyJson } from '../../json.js';
import type { Log } from '../../log.js';
import { type Entry, groupByKey, keyOf, type ScheduleKey } from '../model.js';
import { completeIfDone } from '../plan/backfill.js';
import { judgeAtGate } from '../plan/gate.js';
import type { Plan } from '../plan/plan.js';
import { SchedulePlan } from '../plan/schedule-plan.js';
import type { WorkflowStarter } from '../workflow-starter.js';
import { gatherEvidence } from './gate-evidence.js';
import { briefly, type LaneParts, timeUntilWork, WHILE_LOCKED } from './lane.js';

const LARGEST_BATCH = 500;

export class GateLane {
  constructor(private readonly parts: LaneParts & { starter: WorkflowStarter; log: Log }) {}

  async turn(): Promise<number> {
    const { queue, dispatcher, clock } = this.parts;
    const wait = await timeUntilWork(this.parts, await queue.nextTime('gate'), SECOND);
    if (wait > 0) return wait;
    const due = await queue.peekDue('gate', clock.now(), Math.min(LARGEST_BATCH, dispatcher.room()));
    const { judged, carriedOut } = await this.judge(due.entries, [...due.entries, ...due.unreadable], 'skip');
    await briefly(clock, carriedOut);
    return judged > 0 ? 0 : WHILE_LOCKED;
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
    const evidence = await gatherEvidence(queue, starter, seen, clock.now());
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

/** Evidence holds only while the policy is the same and no other node has judged the schedule since. */
function basisOf({ incarnation, schedule, notes }: Entry): string {
  return stringifyJson([incarnation, schedule.policy, notes.gateVisits]);
}
