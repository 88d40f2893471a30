/** Edits of several schedules in one transaction. */

import { randomUUID } from 'node:crypto';
import { Conflict, Refusal } from '../../common/errors.js';
import { checkRevision, hasNoOwner, ownerAfter, revisionOf, type Writer } from '../../common/revisions.js';
import type { Rows, ScheduleTransaction } from '../due-queue.js';
import { groupByKey, keyOf, type StoredSchedule, type WorkflowSchedule } from '../model.js';
import { planCreate, planDelete, planPause, planReplace } from '../plan/edits.js';
import type { Plan, PlanContext } from '../plan/plan.js';
import { calendarsFor } from '../planner.js';
import { recordScheduleChanges, type ScheduleChange } from '../schedule-changes.js';
import { entryIn, listed } from './context.js';
import {
  keepPause,
  type PauseRequest,
  pauseOfSave,
  type ResumeRequest,
  refuseIfPaused,
  type Save,
} from './edit-requests.js';
import { refuseBadReferences } from './references.js';
import { timingOf } from './timing.js';

/** The schedules that were refused, by name. */
export type Refusals = Map<string, Refusal>;

export function throwFirst(refusals: Refusals): void {
  for (const refusal of refusals.values()) throw refusal;
}

type Details = Pick<ScheduleChange, 'retag' | 'action'>;

function withPausedByOwner(plan: Plan, pausedByOwner: boolean | undefined): Plan {
  return { ...plan, after: { ...plan.after, schedule: { ...plan.after.schedule, pausedByOwner } } };
}

export class EditBatch {
  readonly refusals: Refusals = new Map();
  private readonly changes: ScheduleChange[] = [];
  private readonly entries: Map<string, StoredSchedule>;
  readonly plans: Plan[] = [];

  constructor(
    private readonly tx: ScheduleTransaction,
    private readonly context: PlanContext,
    private readonly rows: Rows,
    private readonly orgId: string,
    private readonly defaultZone: string,
  ) {
    this.entries = new Map(rows.entries.map((entry) => [entry.scheduleName, entry]));
  }

  /** Call it last. */
  recordChanges(): Promise<void> {
    return recordScheduleChanges(this.tx.changes, this.context.now, this.changes);
  }

  /** With their cursors as `nextRunTime`. */
  saved(): WorkflowSchedule[] {
    return this.plans.map(({ after }) => ({ ...after.schedule, nextRunTime: after.cursor }));
  }

  async save(saves: readonly Save[]): Promise<void> {
    const drafts = new Map<Save, WorkflowSchedule>();
    for (const save of saves) this.attempt(save.input.name, save.writer, () => drafts.set(save, this.draft(save)));
    for (const [name, refusal] of await refuseBadReferences(
      this.tx,
      this.orgId,
      [...drafts.values()],
      this.context.rules,
    )) {
      this.refusals.set(name, refusal);
    }
    // They may name calendars that the stored schedules do not.
    await calendarsFor(this.tx, [...drafts.values()], this.context.calendars);
    for (const [save, draft] of drafts) if (!this.refusals.has(draft.name)) await this.saveOne(save, draft);
  }

  /** A schedule may go together with all that depend on it. */
  async delete(names: readonly string[], writer: Writer): Promise<void> {
    const going = new Set<string>();
    for (const name of names) this.attempt(name, writer, () => going.add(name));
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
    for (const entry of entries) this.add(planDelete(entry, this.context, open.get(keyOf(entry)) ?? []), writer);
    for (const row of this.rows.unreadable) {
      if (!going.has(row.scheduleName)) continue;
      await this.tx.deleteUnreadable(row, this.context.now);
      this.changes.push({
        orgId: this.orgId,
        name: row.scheduleName,
        caller: writer,
        before: this.before(row.scheduleName),
        after: undefined,
      });
    }
  }

  pause(name: string, { keepOthers, ...pause }: PauseRequest, writer: Writer): void {
    this.change(name, writer, (entry) => {
      if (keepOthers) refuseIfPaused(entry.schedule, this.context.now);
      // From now on the pause is the operator's, and outlasts the files.
      return withPausedByOwner(planPause(entry, this.context, pause, writer.actor), undefined);
    });
  }

  resume(name: string, { keepOthers, reason }: ResumeRequest, writer: Writer): void {
    this.change(name, writer, (entry) => {
      const { pausedReason, pausedByOwner } = entry.schedule;
      if (keepOthers && (pausedByOwner || pausedReason !== reason)) refuseIfPaused(entry.schedule, this.context.now);
      return planPause(entry, this.context, undefined, writer.actor);
    });
  }

  setJitter(name: string, jitterMaxMs: number, writer: Writer): void {
    this.change(name, writer, (entry) =>
      this.amend(entry, writer, { policy: { ...entry.schedule.policy, jitterMaxMs } }),
    );
  }

  /** A pause that the owner's files made stays, as an ordinary pause. */
  disown(name: string, writer: Writer): void {
    const plan = (entry: StoredSchedule): Plan => {
      if (entry.schedule.managedBy === undefined) throw hasNoOwner(`Schedule '${name}'`);
      return withPausedByOwner(this.amend(entry, writer, { managedBy: undefined }), undefined);
    };
    this.change(name, writer, plan, { action: 'owner' });
  }

  retag(name: string, writer: Writer, retag: ScheduleChange['retag']): void {
    this.change(name, writer, (entry) => this.amend(entry, writer, {}), { retag });
  }

  private amend(entry: StoredSchedule, { actor }: Writer, fields: Partial<WorkflowSchedule>): Plan {
    const updatedBy = actor || entry.schedule.updatedBy;
    return planReplace(entry, this.context, { ...entry.schedule, ...fields, updatedBy }, keepPause);
  }

  private change(name: string, writer: Writer, plan: (entry: StoredSchedule) => Plan, details?: Details): void {
    this.attempt(name, writer, () =>
      this.add(plan(this.entries.get(name) ?? entryIn(this.rows, name)), writer, details),
    );
  }

  private add(plan: Plan, caller: Writer, details?: Details): void {
    const name = plan.after.scheduleName;
    const after = plan.deleted ? undefined : plan.after;
    this.plans.push(plan);
    this.changes.push({ orgId: this.orgId, name, caller, before: this.before(name), after, ...details });
  }

  private before(name: string): ScheduleChange['before'] {
    const damaged = this.rows.unreadable.find(({ scheduleName }) => scheduleName === name);
    return damaged ? { unreadable: damaged.problem } : this.entries.get(name)?.schedule;
  }

  /** Checks the writer's conditions first. A refusal affects this schedule alone. */
  private attempt(name: string, writer: Writer, work: () => unknown): void {
    try {
      checkRevision(`Schedule '${name}'`, revisionOf(this.before(name)), writer);
      work();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.refusals.set(name, error);
    }
  }

  private draft({ input, writer, restores }: Save): WorkflowSchedule {
    const { now } = this.context;
    const { actor } = writer;
    const old = this.entries.get(input.name)?.schedule;
    const { managedBy } = old ?? restores ?? {};
    // Typed clients drop the policy, so only an explicit one replaces what is stored.
    const policy = input.policy ?? old?.policy;
    return {
      orgId: this.orgId,
      name: input.name,
      ...timingOf({ ...input, policy }, this.defaultZone, now),
      startWorkflowRequest: input.startWorkflowRequest,
      description: input.description,
      runCatchupScheduleInstances: input.runCatchupScheduleInstances,
      paused: false,
      managedBy: ownerAfter(`Schedule '${input.name}'`, managedBy, writer),
      revision: old?.revision,
      createTime: now,
      updatedTime: now,
      createdBy: actor || (input.createdBy ?? ''),
      updatedBy: actor || (input.updatedBy ?? ''),
    };
  }

  private async saveOne(save: Save, draft: WorkflowSchedule): Promise<void> {
    const { writer, tags, restores } = save;
    const old = this.entries.get(draft.name);
    const { pause, pausedByOwner } = pauseOfSave(save, old?.schedule, this.context.now);
    const plan = old
      ? planReplace(old, this.context, draft, pause)
      : planCreate(draft, this.context, { ...(await this.inheritance(draft.name)), pause: pause(false) });
    this.add(withPausedByOwner(plan, pausedByOwner), writer, {
      retag: tags && (() => tags),
      action: restores && 'rollback',
    });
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
