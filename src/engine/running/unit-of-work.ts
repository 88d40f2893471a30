/**
 * One transaction's worth of the engine: it locks runs, lets the decider work on them, carries out the effects that
 * reach other workflows, and writes what has changed. The work is bounded; a run that is not through wakes again at once.
 */

import { NotFound, Refusal } from '../../common/errors.js';
import { isFinal } from '../../wire/start-request.js';
import { Decider, type World } from '../decider/decider.js';
import type { Effect } from '../decider/effects.js';
import { wakeTimeOf } from '../decider/timers.js';
import { newWorkflowId } from '../model/ids.js';
import type { Run } from '../model/run.js';
import { isOpen } from '../model/state.js';
import type { EngineTransaction } from '../store.js';
import { endAsChildDid } from '../tasks/sub-workflow.js';
import { blueprintFor } from './blueprints.js';
import { IdempotencyKeys } from './idempotency.js';
import { type Lineage, newRun, type StartOrder } from './new-run.js';

/** The decider's steps that one transaction may take, and then the few that each run gets even so. */
const STEPS_IN_ALL = 4000;
const STEPS_FOR_A_RUN = 200;
const STEPS_AT_LEAST = 3;

type StartEffect = Extract<Effect, { kind: 'start' }>;

export function noSuchWorkflow(id: string): NotFound {
  return new NotFound(`No such workflow: ${id}`);
}

function lineageOf({ workflow }: Run, { role, task }: StartEffect): Lineage {
  const { id, rootId = id, depth = 0, rehearsal } = workflow;
  if (role === 'independent') return { rehearsal };
  const below = { rehearsal, depth: depth + 1 };
  return role === 'sub-workflow' ? { ...below, parentId: id, rootId, parentSeq: task?.seq } : below;
}

export class UnitOfWork {
  /** Undefined for an id that names nothing. */
  private readonly deciders = new Map<string, Decider | undefined>();
  private readonly keys: IdempotencyKeys;
  private stepsLeft = STEPS_IN_ALL;

  constructor(
    readonly tx: EngineTransaction,
    readonly world: World,
  ) {
    this.keys = new IdempotencyKeys(tx);
  }

  /** Locks many workflows with one statement. */
  async load(ids: Iterable<string>): Promise<void> {
    const wanted = [...new Set(ids)].filter((id) => !this.deciders.has(id));
    if (wanted.length === 0) return;
    for (const id of wanted) this.deciders.set(id, undefined);
    for (const run of await this.tx.lock(wanted)) this.adopt(run);
  }

  async find(id: string): Promise<Decider | undefined> {
    if (!this.deciders.has(id)) await this.load([id]);
    return this.deciders.get(id);
  }

  async get(id: string): Promise<Decider> {
    const decider = await this.find(id);
    if (!decider) throw noSuchWorkflow(id);
    return decider;
  }

  /** For each order, the workflow's id, or why it cannot start. Each has made its first decisions. */
  async start(orders: readonly StartOrder[]): Promise<(string | Refusal)[]> {
    await this.keys.prepare(orders.map(({ request }) => request));
    const stored = await this.tx.existing(orders.flatMap(({ id }) => id ?? []));
    const outcomes: (string | Refusal)[] = [];
    for (const order of orders) {
      const { id } = order;
      const outcome = id !== undefined && (stored.has(id) || this.deciders.get(id)) ? id : this.create(order);
      outcomes.push(outcome instanceof Decider ? outcome.run.workflow.id : outcome);
      if (!(outcome instanceof Decider)) continue;
      this.advance(outcome, this.allowance());
      if (outcome.effects.length > 0) await this.settle(outcome);
    }
    return outcomes;
  }

  /** Draws the consequences of what was done to a run, in its own workflow and in others. */
  async settle(first: Decider): Promise<void> {
    const agenda = new Set([first]);
    const allowances = new Map<Decider, number>();
    for (const decider of agenda) {
      agenda.delete(decider);
      const isUnbegun = decider !== first && decider.run.tasks.size === 0;
      const allowance = allowances.get(decider) ?? (isUnbegun && this.stepsLeft <= 0 ? 0 : this.allowance());
      allowances.set(decider, allowance - this.advance(decider, allowance));
      const effects = decider.effects.splice(0);
      for (const effect of effects) {
        const other = await this.carryOut(decider, effect);
        if (other) agenda.add(other);
      }
      if (effects.length > 0) agenda.add(decider);
    }
  }

  /** Answers with the runs that changed. */
  async save(): Promise<Run[]> {
    const changed: Run[] = [];
    for (const decider of this.deciders.values()) {
      if (!decider?.run.changes) continue;
      const { run, now } = decider;
      run.workflow.wakeAt = wakeTimeOf(run, now);
      run.workflow.updateTime = now;
      changed.push(run);
    }
    await this.tx.save(changed);
    return changed;
  }

  private allowance(): number {
    return this.stepsLeft > 0 ? STEPS_FOR_A_RUN : STEPS_AT_LEAST;
  }

  private advance(decider: Decider, allowance: number): number {
    const { workflow } = decider.run;
    const before = workflow.lastSeq;
    const steps = decider.advance(allowance);
    // One step can fork thousands of tasks.
    this.stepsLeft -= Math.max(steps, workflow.lastSeq - before);
    return steps;
  }

  private adopt(run: Run): Decider {
    const decider = new Decider(run, this.world);
    this.deciders.set(run.workflow.id, decider);
    return decider;
  }

  /** A new run, or the id of the workflow that holds its idempotency key. */
  private create(order: StartOrder): Decider | string | Refusal {
    const { catalog, now } = this.world;
    try {
      const existing = this.keys.existing(order.request);
      if (existing) return existing;
      const run = newRun(order.id ?? newWorkflowId(now), order, blueprintFor(order.request, catalog), now);
      this.keys.note(run);
      return this.adopt(run);
    } catch (error) {
      if (error instanceof Refusal) return error;
      throw error;
    }
  }

  /** Answers with the other workflow that it changed, if any. */
  private async carryOut(decider: Decider, effect: Effect): Promise<Decider | undefined> {
    if (effect.kind === 'start') return this.startFor(decider, effect);
    if (effect.kind === 'tell-parent') return this.tellParent(decider.run);
    const child = await this.find(effect.workflowId);
    if (!child || child.run.workflow.endTime !== undefined) return undefined;
    child.end({ status: 'TERMINATED', reason: effect.reason, requested: true });
    return child;
  }

  private async startFor({ run }: Decider, effect: StartEffect): Promise<Decider | undefined> {
    if (effect.task && !isOpen(effect.task)) return undefined;
    if (effect.request.idempotencyKey) await this.keys.prepare([effect.request]);
    const outcome = this.create({ request: effect.request, lineage: lineageOf(run, effect) });
    effect.resume(outcome instanceof Decider ? outcome.run.workflow.id : outcome);
    return outcome instanceof Decider ? outcome : undefined;
  }

  private async tellParent({ workflow: child }: Run): Promise<Decider | undefined> {
    const parent = child.parentId === undefined ? undefined : await this.find(child.parentId);
    const task = parent?.run.task(child.parentSeq);
    if (!parent || task?.childId !== child.id || !isOpen(task) || !isFinal(child.status)) return undefined;
    endAsChildDid(parent, task, child, child.status);
    return parent;
  }
}
