/** Commits edits of schedules, in transactions that stay small however large the schedules are. */

import { batchesOf, firstBatchOf, isolateFailures } from '../../common/batches.js';
import { Unavailable } from '../../common/errors.js';
import { giveWay } from '../../common/give-way.js';
import { stringifyJson } from '../../common/json.js';
import { needsWake } from '../firing/loop-parts.js';
import type { WorkflowSchedule } from '../model.js';
import type { Context } from './context.js';
import { EditBatch, type Refusals } from './edit-batch.js';
import type { Save } from './edit-requests.js';

/** An edit parses a schedule, prints it again and logs it twice, so its limit is below that of other batches. */
const TRANSACTION_BYTES = 2 * 2 ** 20;
const MOST_SHARING = 200;

export interface Edits {
  orgId: string;
  names: readonly string[];
  /** Whether it may change which schedules exist, or what they refer to. */
  changesReferences: boolean;
  /** The bytes that the edit adds to each name. */
  addedBytes?: ReadonlyMap<string, number>;
  /** Called once for each transaction, with the names that it has locked. */
  change(batch: EditBatch, names: readonly string[]): Promise<void> | void;
}

export interface EditResult {
  refusals: Refusals;
}

/** `started` resolves when the slots that the edits found due have been started. */
type Committed = EditResult & { started: Promise<unknown> };
type Saved = Committed & { saved: Map<string, WorkflowSchedule> };

interface WaitingSave extends Save {
  orgId: string;
  bytes: number;
  resolve(saved: Saved): void;
  reject(error: unknown): void;
}

export const bytesOfSave = ({ input }: Save): number => stringifyJson(input.startWorkflowRequest).length;

export class Editing {
  private waiting: WaitingSave[] = [];
  private isSaving = false;

  constructor(private readonly context: Context) {}

  /** A slot that has just come due is started before this returns, so that none appears after the reply. */
  async edit(edits: Edits): Promise<EditResult> {
    const committed = await this.commit(edits);
    await committed.started;
    return committed;
  }

  /** Saves that arrive while a transaction is under way share the next one, and so its lock and its disk sync. */
  async saveOne(orgId: string, save: Save): Promise<WorkflowSchedule> {
    const { saved, refusals, started } = await new Promise<Saved>((resolve, reject) => {
      this.waiting.push({ ...save, orgId, bytes: bytesOfSave(save), resolve, reject });
      if (!this.isSaving) void this.saveWaiting();
    });
    await started;
    const schedule = saved.get(save.input.name);
    if (!schedule) throw refusals.get(save.input.name);
    return schedule;
  }

  private async saveWaiting(): Promise<void> {
    this.isSaving = true;
    while (this.waiting.length > 0) {
      await giveWay();
      const attempts = isolateFailures(
        this.takeWaiting(),
        (saves) => this.commitSaves(saves),
        (error) => !(error instanceof Unavailable),
      );
      for await (const attempt of attempts) {
        for (const save of attempt.items) {
          if (attempt.failed) save.reject(attempt.error);
          else save.resolve(attempt.result);
        }
      }
    }
    this.isSaving = false;
  }

  /** The oldest saves of one org. A second save of a name waits, so that it sees the first. */
  private takeWaiting(): WaitingSave[] {
    const orgId = this.waiting[0]?.orgId;
    const byName = new Map<string, WaitingSave>();
    for (const save of this.waiting)
      if (save.orgId === orgId && !byName.has(save.input.name)) byName.set(save.input.name, save);
    const taken = new Set(
      firstBatchOf(byName.values(), { rows: MOST_SHARING, bytes: TRANSACTION_BYTES, bytesOf: ({ bytes }) => bytes }),
    );
    this.waiting = this.waiting.filter((save) => !taken.has(save));
    return [...taken];
  }

  private async commitSaves(saves: readonly WaitingSave[]): Promise<Saved> {
    const saved = new Map<string, WorkflowSchedule>();
    const edits: Edits = {
      orgId: saves[0]?.orgId ?? '',
      names: saves.map(({ input }) => input.name),
      changesReferences: true,
      change: (batch, names) => batch.save(saves.filter(({ input }) => names.includes(input.name))),
    };
    return { ...(await this.commit(edits, (schedule) => saved.set(schedule.name, schedule))), saved };
  }

  /** Keeps no schedule beyond its transaction, since together they may not fit in memory. */
  private async commit(edits: Edits, onSaved?: (schedule: WorkflowSchedule) => void): Promise<Committed> {
    const { orgId, changesReferences, addedBytes } = edits;
    let names = [...new Set(edits.names)];
    const sizes = names.length > 1 ? await this.context.catalog.sizes(orgId, names, 'whole') : undefined;
    const bytesOf = (name: string): number => (sizes?.get(name) ?? 0) + (addedBytes?.get(name) ?? 0);
    const result: EditResult = { refusals: new Map() };
    const starting: Promise<unknown>[] = [];
    for (;;) {
      const batches = [...batchesOf(names, { bytes: TRANSACTION_BYTES, bytesOf })];
      for (const [index, some] of batches.entries()) {
        if (index > 0) await giveWay();
        const { batch, started } = await this.commitBatch(edits, some);
        starting.push(started);
        for (const name of some) result.refusals.delete(name);
        for (const [name, refusal] of batch.refusals) result.refusals.set(name, refusal);
        if (onSaved) batch.saved().forEach(onSaved);
      }
      // A later transaction may have saved what an earlier one referred to, or deleted what kept it from going.
      const mayPassNow = changesReferences && batches.length > 1 && result.refusals.size < names.length;
      if (!mayPassNow || result.refusals.size === 0) return { ...result, started: Promise.all(starting) };
      names = [...result.refusals.keys()];
    }
  }

  private async commitBatch(
    { orgId, changesReferences, change }: Edits,
    names: readonly string[],
  ): Promise<{ batch: EditBatch; started: Promise<unknown> }> {
    const { planner, path, queue, clock, enabled, defaultZone } = this.context;
    const keys = names.map((scheduleName) => ({ orgId, scheduleName }));
    const { result, plans, claimed, invalidated } = await planner.commit({
      startsHere: enabled,
      purpose: 'edit',
      lock: async (tx) => {
        if (changesReferences) await tx.lockForEditing(orgId);
        return tx.lock(keys, 'wait');
      },
      decide: async (rows, context, tx) => {
        const batch = new EditBatch(tx, context, rows, orgId, defaultZone);
        await change(batch, names);
        await batch.recordChanges();
        return { plans: batch.plans, result: batch };
      },
    });
    // The notice only speeds other nodes up, so losing it must not fail an edit that is committed.
    const announced = plans.some((plan) => needsWake(plan, clock.now())) && queue.announceChange().catch(() => {});
    return { batch: result, started: Promise.all([path.startAndSettle(claimed), invalidated, announced]) };
  }
}
