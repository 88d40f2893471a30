/** Run now, rerun, and cancelling a waiting slot. A slot that a user asks for meets the same admission check as any. */

import { Conflict, NotFound } from '../../common/errors.js';
import { collect } from '../../common/lists.js';
import type { RerunReply, RerunRequest, ScheduledRun } from '../../wire/runs.js';
import type { SlotRecord } from '../../wire/schedule-history.js';
import type { AdmissionLoop } from '../firing/admission-loop.js';
import { type HistoryRow, outcomeOf } from '../history/row.js';
import { slotStatusesOf } from '../history/slot-status.js';
import type { ScheduleKey } from '../model.js';
import type { Plan, PlanContext } from '../plan/plan.js';
import { planManualRun, planReruns, planSlotCancel } from '../plan/requests.js';
import { type Context, entryIn, keyFor, readEntry } from './context.js';
import { changeOf, decideOnce, type RequestOptions } from './idempotency.js';
import { withRequests } from './record-search.js';
import { checkRerun, skippedDependents } from './rerun-slots.js';
import { showRecord, showRun } from './slot-records.js';
import type { Timeline } from './timeline.js';

/** Enough to terminate an earlier run, be admitted and see the start settled. */
const STEPS_FOLLOWED = 4;

const idsIn = (plans: readonly Plan[]): string[] =>
  plans.flatMap(({ history }) => history.map(({ row }) => row.executionId));

export class ManualRuns {
  constructor(
    private readonly context: Context,
    private readonly admission: AdmissionLoop,
    private readonly timeline: Timeline,
  ) {}

  /** Returns once the slot has started, been skipped, or has to wait. */
  async runNow(name: string, options: RequestOptions = {}): Promise<SlotRecord> {
    const key = keyFor(this.context, name);
    const { result: ids, claimed } = await this.context.planner.commit({
      purpose: 'request',
      lock: (tx) => tx.lock([key], 'wait'),
      decide: (rows, context, tx) =>
        decideOnce(tx, { ...options, key, action: 'run', body: undefined }, context.now, async () => {
          const plans = [planManualRun(entryIn(rows, name), whileFiring(context))];
          return { plans, ids: idsIn(plans) };
        }),
    });
    await this.context.path.startAndSettle(claimed);
    const record = showRecord(await this.follow(key, ids[0] ?? ''));
    if (record.outcome === 'running') await this.timeline.addStatuses([record]);
    return (await collect(withRequests(this.context, [record])))[0] ?? record;
  }

  /** Runs a slot again under its own `scheduledTime`. The slots of dependents wait for it, as they did the first time. */
  async rerun(
    name: string,
    request: Pick<RerunRequest, 'scheduledTime'> & Partial<RerunRequest>,
    options: RequestOptions = {},
  ): Promise<RerunReply> {
    const { planner, path, history, queue } = this.context;
    const key = keyFor(this.context, name);
    const { scheduledTime, withDependents = false } = request;
    const dependents = withDependents
      ? await skippedDependents(this.context, await readEntry(this.context, name), scheduledTime)
      : new Map<string, number[]>();
    const asked = { ...options, key, action: 'rerun', body: { scheduledTime, withDependents } } as const;
    const { result, claimed } = await planner.commit({
      purpose: 'request',
      lock: (tx) => tx.lock([key, ...[...dependents.keys()].map((other) => keyFor(this.context, other))], 'wait'),
      decide: (rows, context, tx) =>
        decideOnce(tx, asked, context.now, async () => {
          const entry = entryIn(rows, name);
          await checkRerun(tx, entry, request, context.now);
          const plans = [planReruns(entry, whileFiring(context), [scheduledTime])];
          for (const dependent of rows.entries.filter((other) => other !== entry)) {
            const slots = dependents.get(dependent.scheduleName) ?? [];
            const known = await tx.knownSlots(dependent, { from: Math.min(...slots), to: Math.max(...slots) });
            const statusOf = slotStatusesOf({ ...known, completeFrom: 0 }, dependent, []);
            plans.push(
              planReruns(
                dependent,
                context,
                slots.filter((slot) => statusOf(slot) === 'missing'),
              ),
            );
          }
          return { plans, ids: idsIn(plans) };
        }),
    });
    const [executionId = '', ...others] = result;
    await Promise.all([path.startAndSettle(claimed), others.length > 0 && queue.announceChange()]);
    const run = showRun(await this.follow(key, executionId));
    return { ...run, dependents: (await history.find(key.orgId, others)).map(showRun) };
  }

  /** Records a waiting slot as skipped. Harmless when repeated. */
  async cancelWaiting(name: string, executionId: string, { caller }: RequestOptions = {}): Promise<ScheduledRun> {
    const key = keyFor(this.context, name);
    await this.context.planner.commit({
      purpose: 'edit',
      lock: (tx) => tx.lock([key], 'wait'),
      async decide(rows, context, tx) {
        const entry = entryIn(rows, name);
        const row = (await tx.openRows([entry])).find((open) => open.executionId === executionId);
        if (row?.state !== 'waiting') return { plans: [], result: undefined };
        const plan = planSlotCancel(entry, context, row, await tx.runningBackfills([key]), caller?.actor ?? '');
        const body = { executionId, scheduledTime: row.slot };
        const changes = [changeOf({ key, caller, action: 'cancel-slot', body }, context.now)];
        return { plans: [plan], result: undefined, changes };
      },
    });
    const row = await this.find(key, executionId);
    if (row.skipReason === 'cancelled') return showRun(row);
    const state = row.state === 'starting' ? 'being started' : outcomeOf(row);
    throw new Conflict(`Only a waiting slot can be cancelled, and this one is ${state}`);
  }

  private async follow(key: ScheduleKey, executionId: string): Promise<HistoryRow> {
    let row = await this.find(key, executionId);
    for (let step = 0; step < STEPS_FOLLOWED && outcomeOf(row) === 'waiting'; step++) {
      // The slot is stored, so a fault here only leaves it to the loops.
      await (row.state === 'waiting' ? this.admission.checkNow(key).catch(() => {}) : this.context.path.progress());
      row = await this.find(key, executionId);
    }
    return row;
  }

  private async find({ orgId, scheduleName }: ScheduleKey, executionId: string): Promise<HistoryRow> {
    const [row] = await this.context.history.find(orgId, [executionId]);
    if (row?.scheduleName === scheduleName) return row;
    throw new NotFound(`The history of schedule '${scheduleName}' has no slot '${executionId}'`);
  }
}

function whileFiring(context: PlanContext): PlanContext {
  if (context.firingPaused) throw new Conflict('All firing is paused; /api/scheduler/admin/resume ends that');
  return context;
}
