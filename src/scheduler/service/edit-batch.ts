/** Edits of several schedules in one transaction, with what they mean for the schedules depended on. */

import { Conflict, Refusal } from '../../common/errors.js';
import type { ScheduleInput } from '../../wire/schedule.js';
import type { Rows, ScheduleTransaction } from '../due-queue.js';
import { type Entry, groupByKey, keyOf, type WorkflowSchedule } from '../model.js';
import { Edit, type Pause } from '../plan/edits.js';
import type { Plan } from '../plan/plan.js';
import { needsOutcomes, remembersRuns } from '../plan/policy.js';
import { entryIn, listed } from './context.js';
import { refuseBadReferences, upstreamsOf } from './references.js';
import { timingOf } from './timing.js';

/** The schedules that were refused, by name. */
export type Refusals = Map<string, Refusal>;

export class EditBatch {
  readonly refusals: Refusals = new Map();
  /** With their cursors as `nextRunTime`. */
  readonly saved: WorkflowSchedule[] = [];
  private readonly entries: Map<string, Entry>;
  /** Schedules that may have gained or lost a dependent. */
  private readonly upstreams = new Set<string>();

  constructor(
    private readonly tx: ScheduleTransaction,
    private readonly plan: Plan,
    private readonly rows: Rows,
    private readonly orgId: string,
    private readonly mayStart: boolean,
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
    for (const { scheduleName } of this.rows.unreadable) await this.inherit(scheduleName);
    await this.markUpstreams();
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
    const waiting = groupByKey(await this.tx.waitingSlots(entries));
    for (const entry of entries) {
      for (const upstream of upstreamsOf(entry.schedule.policy)) if (!going.has(upstream)) this.upstreams.add(upstream);
      new Edit(this.plan, entry, this.mayStart).delete(waiting.get(keyOf(entry)) ?? []);
    }
    for (const { scheduleName } of this.rows.unreadable) {
      if (going.has(scheduleName)) await this.tx.dao.deleteWorkflowSchedule(this.orgId, scheduleName);
    }
    await this.markUpstreams();
  }

  /** No `pause` resumes. */
  setPause(names: readonly string[], pause: Pause | undefined, actor: string): void {
    for (const name of new Set(names)) {
      this.attempt(name, () => {
        const edit = new Edit(this.plan, this.entries.get(name) ?? entryIn(this.rows, name), this.mayStart);
        if (pause) edit.pause(pause);
        else edit.resume();
        if (actor) edit.entry.schedule.updatedBy = actor;
      });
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
    const { now } = this.plan;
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
    const remembered = old && remembersRuns(old);
    for (const upstream of [...upstreamsOf(old?.schedule.policy), ...upstreamsOf(draft.policy)])
      this.upstreams.add(upstream);

    const edit = old ? new Edit(this.plan, old, this.mayStart) : Edit.create(this.plan, draft);
    if (old) edit.replace(draft);
    if (input.paused ?? edit.entry.schedule.paused) {
      edit.pause({ reason: input.pausedReason || undefined, until: input.pausedUntil || undefined });
    } else edit.resume();
    this.entries.set(draft.name, edit.entry);
    this.saved.push({ ...edit.entry.schedule, nextRunTime: edit.entry.cursor });
    if (old && remembered !== remembersRuns(old)) await this.resetRuns(old);
  }

  /** A schedule that replaces an unreadable row takes over its dependents, waiting slots and backfills. */
  private async inherit(name: string): Promise<void> {
    const entry = this.entries.get(name);
    if (!entry) return;
    this.upstreams.add(name);
    entry.notes.waiting = (await this.tx.waitingSlots([entry])).length || undefined;
    entry.gateTime = this.plan.now;
    entry.backlogTime = this.plan.now;
  }

  private async markUpstreams(): Promise<void> {
    const { orgId, plan, tx } = this;
    const edited = [...this.entries.values()];
    const stillNamed = new Set(
      edited.filter((entry) => !plan.deleted.has(entry)).flatMap(({ schedule }) => upstreamsOf(schedule.policy)),
    );
    for (const name of this.upstreams) {
      const entry = this.entries.get(name) ?? (await tx.lock([{ orgId, scheduleName: name }], 'wait')).entries[0];
      const others = (await tx.referrers(orgId, 'schedule', name)).filter((dependent) => !this.entries.has(dependent));
      const hasDependents = stillNamed.has(name) || others.length > 0 || undefined;
      if (!entry || entry.notes.hasDependents === hasDependents) continue;
      entry.notes.hasDependents = hasDependents;
      plan.moved.add(entry);
      await this.resetRuns(entry);
    }
  }

  private async resetRuns(entry: Entry): Promise<void> {
    await this.tx.resetRuns(entry);
    // Runs that are recalled from history must not count as new failures.
    if (entry.schedule.policy?.pauseAfterFailures !== undefined) entry.notes.failuresSince = this.plan.now;
    if (needsOutcomes(entry)) entry.gateTime = this.plan.now;
  }
}
