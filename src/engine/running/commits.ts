/**
 * Commits the engine's work. Operations that arrive while a transaction is under way share the next one, so that many
 * workers pay for one sync. Nobody is answered before the commit.
 */

import { isolateFailures } from '../../common/batches.js';
import { type Clock, MINUTE } from '../../common/clock.js';
import { Conflict, NotFound, Unavailable } from '../../common/errors.js';
import { giveWay } from '../../common/give-way.js';
import type { Log } from '../../common/log.js';
import type { World } from '../decider/decider.js';
import type { Catalog } from '../metadata/catalog.js';
import type { Run } from '../model/run.js';
import { DamagedWorkflow, type RunStore } from '../store.js';
import { Claims, type Demand } from './claims.js';
import { UnitOfWork } from './unit-of-work.js';

const MAX_OPERATIONS = 200;

export interface Operation<Result> {
  /** The workflow that it is going to ask for. */
  workflowId?: string;
  /** The tasks that it is going to claim. */
  demand?: Demand;
  /** May be run more than once. It must throw NotFound or Conflict only before it has changed anything. */
  apply(work: UnitOfWork, claims: Claims): Promise<Result>;
}

interface Waiting extends Omit<Operation<unknown>, 'apply'> {
  /** Answers with what to do once it is committed. */
  apply(work: UnitOfWork, claims: Claims): Promise<() => void>;
  reject(error: unknown): void;
}

export interface CommitOptions extends Pick<World, 'maxTasks' | 'isPolled'> {
  store: RunStore;
  clock: Clock;
  log: Log;
  catalog(): Promise<Catalog>;
  /** Hears of the runs that this node has changed. */
  committed(runs: readonly Run[]): void;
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

  /** Keeps a damaged workflow out of the others' way, and looks at it again in a minute. Says whether it was in it. */
  setAside({ workflowId, message }: DamagedWorkflow): Promise<boolean> {
    const { store, clock, log } = this.options;
    log.error({ workflowId }, `${message}. It is set aside for a minute`);
    return store.setAside(workflowId, clock.now() + MINUTE);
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

  /** A damaged workflow at the head of a queue is set aside, so that polls get past it. */
  private async commitTogether(operations: readonly Waiting[]): Promise<(() => void)[]> {
    const demands = operations.flatMap(({ demand }) => demand ?? []);
    try {
      return await this.alone(async (work) => {
        const claims = await Claims.prepare(work, demands);
        await work.load([...operations.flatMap(({ workflowId }) => workflowId ?? []), ...claims.workflowIds()]);
        const prepared: (() => void)[] = [];
        for (const operation of operations) prepared.push(await operation.apply(work, claims));
        await claims.record();
        return prepared;
      });
    } catch (error) {
      const blocksPolls = error instanceof DamagedWorkflow && demands.length > 0;
      if (blocksPolls && (await this.setAside(error).catch(() => false))) return this.commitTogether(operations);
      throw error;
    }
  }
}
