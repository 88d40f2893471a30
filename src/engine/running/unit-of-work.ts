/**
 * One engine transaction: it locks workflows, runs the decider, applies effects on other workflows, and saves the
 * changes. The work is bounded, and the timer loop continues whatever is left.
 */

import { NotFound, Refusal } from '../../common/errors.js';
import { isFinal, type StartWorkflowRequest } from '../../wire/start-request.js';
import { Decider } from '../decider/decider.js';
import type { Effect } from '../decider/effects.js';
import type { Environment } from '../decider/task-context.js';
import { wakeTimeOf } from '../decider/timers.js';
import type { Execution } from '../model/execution.js';
import { newWorkflowId } from '../model/ids.js';
import { isOpen } from '../model/state.js';
import type { EngineTransaction } from '../store.js';
import { endAsChildDid } from '../tasks/sub-workflow.js';
import { compileFor } from './compile-definition.js';
import { IdempotencyKeys } from './idempotency.js';
import { type Ancestry, newExecution, type WorkflowStart } from './new-execution.js';

/** Limits on decider steps. Once the transaction's limit is used up, each workflow still gets the minimum. */
const STEPS_PER_TRANSACTION = 4000;
const STEPS_PER_WORKFLOW = 200;
const MIN_STEPS_PER_WORKFLOW = 3;

type StartEffect = Extract<Effect, { kind: 'start' }>;

export function noSuchWorkflow(id: string): NotFound {
  return new NotFound(`No such workflow: ${id}`);
}

function ancestryOf({ workflow }: Execution, { role, task, hasSavedDefinition }: StartEffect): Ancestry {
  const { id, rootId = id, depth = 0, isTest } = workflow;
  if (role === 'independent') return { isTest };
  const below = { isTest, depth: depth + 1 };
  return role === 'sub-workflow' ? { ...below, parentId: id, rootId, parentSeq: task?.seq, hasSavedDefinition } : below;
}

export class UnitOfWork {
  /** Undefined for an id that names nothing. */
  private readonly deciders = new Map<string, Decider | undefined>();
  private readonly keys: IdempotencyKeys;
  private stepsLeft = STEPS_PER_TRANSACTION;

  constructor(
    readonly tx: EngineTransaction,
    readonly environment: Environment,
  ) {
    this.keys = new IdempotencyKeys(tx);
  }

  /** Locks many workflows with one statement. */
  async load(ids: Iterable<string>): Promise<void> {
    const wanted = [...new Set(ids)].filter((id) => !this.deciders.has(id));
    if (wanted.length === 0) return;
    for (const id of wanted) this.deciders.set(id, undefined);
    for (const execution of await this.tx.lock(wanted)) this.adopt(execution);
  }

  /** Takes the locks of many starts up front, so that every transaction takes them in the same order. */
  lockIdempotencyKeys(requests: readonly StartWorkflowRequest[]): Promise<void> {
    return this.keys.prepare(requests);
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

  /** Returns each workflow's id, or the reason why it cannot start. Also schedules their first tasks. */
  async start(orders: readonly WorkflowStart[]): Promise<(string | Refusal)[]> {
    await this.keys.prepare(orders.map(({ request }) => request));
    const stored = await this.tx.existing(orders.flatMap(({ id }) => id ?? []));
    const outcomes: (string | Refusal)[] = [];
    for (const order of orders) {
      const { id } = order;
      const outcome = id !== undefined && (stored.has(id) || this.deciders.get(id)) ? id : this.create(order);
      outcomes.push(outcome instanceof Decider ? outcome.execution.workflow.id : outcome);
      if (!(outcome instanceof Decider)) continue;
      this.advance(outcome, this.allowance());
      if (outcome.effects.length > 0) await this.settle(outcome);
    }
    return outcomes;
  }

  /** Runs the decider after a change, on this workflow and on any others that it affects. */
  async settle(first: Decider): Promise<void> {
    const agenda = new Set([first]);
    const allowances = new Map<Decider, number>();
    for (const decider of agenda) {
      agenda.delete(decider);
      const isUnstarted = decider !== first && decider.execution.tasks.size === 0;
      const allowance = allowances.get(decider) ?? (isUnstarted && this.stepsLeft <= 0 ? 0 : this.allowance());
      allowances.set(decider, allowance - this.advance(decider, allowance));
      const effects = decider.effects.splice(0);
      for (const effect of effects) {
        const other = await this.carryOut(decider, effect);
        if (other) agenda.add(other);
      }
      if (effects.length > 0) agenda.add(decider);
    }
  }

  /** Returns the executions that changed. */
  async save(): Promise<Execution[]> {
    const changed: Execution[] = [];
    for (const decider of this.deciders.values()) {
      if (!decider?.execution.changes) continue;
      const { execution, now } = decider;
      execution.workflow.wakeAt = wakeTimeOf(execution, now);
      execution.workflow.updateTime = now;
      changed.push(execution);
    }
    await this.tx.save(changed);
    return changed;
  }

  private allowance(): number {
    return this.stepsLeft > 0 ? STEPS_PER_WORKFLOW : MIN_STEPS_PER_WORKFLOW;
  }

  private advance(decider: Decider, allowance: number): number {
    const { workflow } = decider.execution;
    const before = workflow.lastSeq;
    const steps = decider.advance(allowance);
    // One step can fork many tasks.
    this.stepsLeft -= Math.max(steps, workflow.lastSeq - before);
    return steps;
  }

  private adopt(execution: Execution): Decider {
    const decider = new Decider(execution, this.environment);
    this.deciders.set(execution.workflow.id, decider);
    return decider;
  }

  /** A new execution, or the id of the workflow that holds its idempotency key. */
  private create(order: WorkflowStart): Decider | string | Refusal {
    const { catalog, now } = this.environment;
    try {
      const existing = this.keys.existing(order.request);
      if (existing) return existing;
      const execution = newExecution(order.id ?? newWorkflowId(now), order, compileFor(order.request, catalog), now);
      this.keys.note(execution);
      return this.adopt(execution);
    } catch (error) {
      if (error instanceof Refusal) return error;
      throw error;
    }
  }

  /** Returns the other workflow that the effect changed, if any. */
  private async carryOut(decider: Decider, effect: Effect): Promise<Decider | undefined> {
    if (effect.kind === 'start') return this.startFor(decider, effect);
    if (effect.kind === 'tell-parent') return this.tellParent(decider.execution);
    const child = await this.find(effect.workflowId);
    if (!child || child.execution.workflow.endTime !== undefined) return undefined;
    child.end({ status: 'TERMINATED', reason: effect.reason, requested: true });
    return child;
  }

  private async startFor({ execution }: Decider, effect: StartEffect): Promise<Decider | undefined> {
    if (effect.task && !isOpen(effect.task)) return undefined;
    if (effect.request.idempotencyKey) await this.keys.prepare([effect.request]);
    const outcome = this.create({ request: effect.request, ancestry: ancestryOf(execution, effect) });
    effect.resume(outcome instanceof Decider ? outcome.execution.workflow.id : outcome);
    return outcome instanceof Decider ? outcome : undefined;
  }

  private async tellParent({ workflow: child }: Execution): Promise<Decider | undefined> {
    const parent = child.parentId === undefined ? undefined : await this.find(child.parentId);
    const task = parent?.execution.task(child.parentSeq);
    if (!parent || task?.childId !== child.id || !isOpen(task) || !isFinal(child.status)) return undefined;
    endAsChildDid(parent, task, child, child.status);
    return parent;
  }
}
