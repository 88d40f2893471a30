/** Edits of several schedules in one transaction. */

import { randomUUID } from 'node:crypto';
import { Conflict, Refusal } from '../../common/errors.js';
import type { ScheduleInput } from '../../wire/schedule.js';
import type { Rows, ScheduleTransaction } from '../due-queue.js';
import { groupByKey, keyOf, type StoredSchedule, type WorkflowSchedule } from '../model.js';
import { type Pause, planCreate, planDelete, planPause, planReplace } from '../plan/edits.js';
import type { Plan, PlanContext } from '../plan/plan.js';
import { entryIn, listed } from './context.js';
import { refuseBadReferences } from './references.js';
import { timingOf } from './timing.js';

/** The schedules that were refused, by name. */
export type Refusals = Map<string, Refusal>;

export class EditBatch {
  readonly refusals: Refusals = new Map();
  /** With their cursors as `nextRunTime`. */
  readonly saved: WorkflowSchedule[] = [];
  private readonly entries: Map<string, StoredSchedule>;
  readonly plans: Plan[] = [];

  constructor(
    private readonly tx: ScheduleTransaction,
    private readonly context: PlanContext,
    private readonly rows: Rows,
    private readonly orgId: string,
  ) {
    this.entries = new Map(rows.entries.map((entry) => [entry.scheduleName, entry]));
  }

  async save(inputs: readonly ScheduleInput[], actor: string, defaultZone: string): Promise<void> {
    const drafts = new Map<ScheduleInput, WorkflowSchedule>();
    for (const input of inputs)
      this.attempt(input.name, () => drafts.set(input, this.draft(input, actor, defaultZone)));
    for (const [name, refusal] of await refuseBadReferences(this.tx, this.orgId, [...drafts.values()])) {
      this.refusals.set(name, refusal);
    }
    for (const [input, draft] of drafts) if (!this.refusals.has(input.name)) await this.saveOne(input, draft);
  }

  /** A schedule may go together with all that depend on it. */
  async delete(names: readonly string[]): Promise<void> {
    const going = new Set(names);
    const dependents = new Map<string, string[]>();
    for (const name of going) dependents.set(name, await this.tx.referrers(this.orgId, 'schedule', name));
    for (let before = 0; before !== going.size; ) {
      before = going.size;
      for (const name of going) {
        const staying = dependents.get(name)?.filter((dependent) => !going.has(dependent)) ?? [];
        if (staying.length === 0) continue;
        going.delete(name);
        this.refusals.set(
          name,
          new Conflict(`Schedule '${name}' cannot be deleted: it is a dependency of ${listed(staying)}`),
        );
      }
    }

    const entries = this.rows.entries.filter(({ scheduleName }) => going.has(scheduleName));
    const open = groupByKey(await this.tx.openRows(entries.filter(({ counters }) => counters.waiting)));
    for (const entry of entries) this.plans.push(planDelete(entry, this.context, open.get(keyOf(entry)) ?? []));
    for (const row of this.rows.unreadable) {
      if (going.has(row.scheduleName)) await this.tx.deleteUnreadable(row, this.context.now);
    }
  }

  /** No `pause` resumes. */
  setPause(names: readonly string[], pause: Pause | undefined, actor: string): void {
    for (const name of new Set(names)) {
      this.attempt(name, () =>
        this.plans.push(planPause(this.entries.get(name) ?? entryIn(this.rows, name), this.context, pause, actor)),
      );
    }
  }

  private attempt(name: string, work: () => unknown): void {
    try {
      work();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.refusals.set(name, error);
    }
  }

  private draft(input: ScheduleInput, actor: string, defaultZone: string): WorkflowSchedule {
    const { now } = this.context;
    // Typed clients drop the policy, so only an explicit one replaces what is stored.
    const policy = input.policy ?? this.entries.get(input.name)?.schedule.policy;
    return {
      orgId: this.orgId,
      name: input.name,
      ...timingOf({ ...input, policy }, defaultZone, now),
      startWorkflowRequest: input.startWorkflowRequest,
      description: input.description,
      runCatchupScheduleInstances: input.runCatchupScheduleInstances,
      paused: false,
      createTime: now,
      updatedTime: now,
      createdBy: actor || (input.createdBy ?? ''),
      updatedBy: actor || (input.updatedBy ?? ''),
    };
  }

  private async saveOne(input: ScheduleInput, draft: WorkflowSchedule): Promise<void> {
    const old = this.entries.get(draft.name);
    const given = { reason: input.pausedReason || undefined, until: input.pausedUntil || undefined };
    const pause = (isPaused: boolean): Pause | undefined => ((input.paused ?? isPaused) ? given : undefined);
    const plan = old
      ? planReplace(old, this.context, draft, pause)
      : planCreate(draft, this.context, { ...(await this.inheritance(draft.name)), pause: pause(false) });
    this.plans.push(plan);
    this.saved.push({ ...plan.after.schedule, nextRunTime: plan.after.cursor });
  }

  /** A schedule that replaces an unreadable row takes over its history, waiting slots and backfills. */
  private async inheritance(name: string): Promise<{ incarnation: string; waiting?: number }> {
    const row = this.rows.unreadable.find(({ scheduleName }) => scheduleName === name);
    const incarnation = row?.incarnation ?? randomUUID().slice(0, 8);
    if (!row) return { incarnation };
    const open = await this.tx.openRows([{ ...row, incarnation }]);
    return { incarnation, waiting: open.filter(({ state }) => state === 'waiting').length };
  }
}
