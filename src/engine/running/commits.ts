/**
 * Commits the engine's work. Operations that arrive while a transaction is under way share the next one, so that many
 * workers pay for one sync. Nobody is answered before the commit.
 */

import { isolateFailures } from '../../common/batches.js';
import { type Clock, MINUTE } from '../../common/clock.js';
import { Conflict, NotFound, Unavailable } from '../../common/errors.js';
import { giveWay } from '../../common/give-way.js';
import type { Log } from '../../common/log.js';
import type { StartWorkflowRequest } from '../../wire/start-request.js';
import type { Environment } from '../decider/task-context.js';
import type { Catalog } from '../metadata/catalog.js';
import type { Execution } from '../model/execution.js';
import { DamagedWorkflow, type ExecutionStore } from '../store.js';
import { Claims, type TaskRequest } from './claims.js';
import { UnitOfWork } from './unit-of-work.js';

const MAX_OPERATIONS = 200;

export interface Operation<Result> {
  /** The workflow that it needs. The transaction locks all of these first, with one statement. */
  workflowId?: string;
  /** The tasks that it is going to claim. */
  wants?: TaskRequest;
  /** The workflow that it is going to start. */
  starts?: StartWorkflowRequest;
  /** May be run more than once. It must throw NotFound or Conflict only before it has changed anything. */
  apply(work: UnitOfWork, claims: Claims): Promise<Result>;
}

interface Waiting extends Omit<Operation<unknown>, 'apply'> {
  /** Returns a function to call after the commit. */
  apply(work: UnitOfWork, claims: Claims): Promise<() => void>;
  reject(error: unknown): void;
}

export interface CommitOptions extends Pick<Environment, 'maxTasks' | 'isPolled'> {
  store: ExecutionStore;
  clock: Clock;
  log: Log;
  catalog(): Promise<Catalog>;
  /** Called after each commit, with the executions that it changed. */
  committed(executions: readonly Execution[]): void;
}

export class Commits {
  private readonly waiting: Waiting[] = [];
  private draining: Promise<void> | undefined;

  constructor(private readonly options: CommitOptions) {}

  share<Result>({ apply, ...needs }: Operation<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      const prepare = async (work: UnitOfWork, claims: Claims): Promise<() => void> => {
        try {
          const result = await apply(work, claims);
          return () => resolve(result);
        } catch (error) {
          if (error instanceof NotFound || error instanceof Conflict) return () => reject(error);
          throw error;
        }
      };
      this.waiting.push({ ...needs, apply: prepare, reject });
      this.draining ??= this.drain();
    });
  }

  /** A transaction of its own, which waits for no other operation. */
  async alone<Result>(apply: (work: UnitOfWork) => Promise<Result>): Promise<Result> {
    const { store, clock, maxTasks, isPolled, committed } = this.options;
    const catalog = await this.options.catalog();
    const { result, changed } = await store.transaction(async (tx) => {
      const work = new UnitOfWork(tx, { now: clock.now(), catalog, maxTasks, isPolled });
      return { result: await apply(work), changed: await work.save() };
    });
    committed(changed);
    return result;
  }

  /** Takes a damaged workflow's tasks out of their queues for a minute. Returns whether it had any there. */
  quarantine({ workflowId, message }: DamagedWorkflow): Promise<boolean> {
    const { store, clock, log } = this.options;
    log.error({ workflowId }, `${message}. Its tasks are not handed out; it is checked again in a minute`);
    return store.quarantine(workflowId, clock.now() + MINUTE);
  }

  abandonFamily(workflowId: string): Promise<void> {
    return this.options.store.abandonFamily(workflowId, this.options.clock.now());
  }

  async drained(): Promise<void> {
    await this.draining;
  }

  private async drain(): Promise<void> {
    do {
      await giveWay();
      await this.commit(this.waiting.splice(0, MAX_OPERATIONS));
    } while (this.waiting.length > 0);
    this.draining = undefined;
  }

  /** After an outage the commit may have happened. Any other fault is one operation's, and must not fail the rest. */
  private async commit(operations: readonly Waiting[]): Promise<void> {
    const maySplit = (error: unknown): boolean => !(error instanceof Unavailable);
    for await (const attempt of isolateFailures(operations, (some) => this.commitTogether(some), maySplit)) {
      if (attempt.failed) for (const { reject } of attempt.items) reject(attempt.error);
      else for (const answer of attempt.result) answer();
    }
  }

  /** A damaged workflow at the head of a queue is quarantined, so that polls get past it. */
  private async commitTogether(operations: readonly Waiting[], mayWait = true): Promise<(() => void)[]> {
    const requests = operations.flatMap(({ wants }) => wants ?? []);
    try {
      return await this.alone(async (work) => {
        await work.load(
          operations.flatMap(({ workflowId, wants }) => workflowId ?? ((mayWait && wants?.waitFor) || [])),
        );
        const claims = await Claims.prepare(work, requests);
        await work.lockIdempotencyKeys(operations.flatMap(({ starts }) => starts ?? []));
        const prepared: (() => void)[] = [];
        for (const operation of operations) prepared.push(await operation.apply(work, claims));
        await claims.record();
        return prepared;
      });
    } catch (error) {
      const blocksPolls = error instanceof DamagedWorkflow && requests.length > 0;
      if (blocksPolls && (await this.quarantine(error).catch(() => false)))
        return this.commitTogether(operations, false);
      throw error;
    }
  }
}
