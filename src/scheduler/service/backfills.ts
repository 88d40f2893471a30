/** Asking for, following and cancelling backfills. The backlog loop carries them out. */

import { Conflict, NotFound } from '../../common/errors.js';
import { noOutcomes, type OutcomeCounts } from '../../wire/runs.js';
import type { Backfill, BackfillRequest } from '../../wire/schedule-history.js';
import { isGoing } from '../history/row.js';
import type { BackfillJob } from '../model.js';
import { planBackfillCancel, planNewBackfill } from '../plan/backfill.js';
import { overlapRuleOf } from '../plan/policy.js';
import { jobFor, overlapEffectOf } from './backfill-preview.js';
import { type Context, entryIn, keyFor, readEntry } from './context.js';
import { findHistory } from './history-of.js';
import { changeOf, decideOnce, type RequestOptions } from './idempotency.js';

const MOST_AT_ONCE = 10;

export class Backfills {
  constructor(private readonly context: Context) {}

  async start(name: string, request: BackfillRequest, options: RequestOptions = {}): Promise<Backfill> {
    const { planner, queue } = this.context;
    const key = await readEntry(this.context, name);
    const job = await jobFor(this.context, key, request);
    const going = (await queue.openRows([key])).filter(isGoing).length;
    const effect = overlapEffectOf(overlapRuleOf(job.timing.policy, job), job.slots, going);
    if (request.dryRun) return { ...show(job), ...effect, id: undefined, state: 'DRY_RUN' };

    const { from, to, onlyMissing = false, overlap } = request;
    const asked = { ...options, key, action: 'backfill', body: { from, to, onlyMissing, overlap } } as const;
    const { result, plans } = await planner.commit({
      purpose: 'request',
      lock: (tx) => tx.lock([key], 'wait'),
      decide: (rows, context, tx) =>
        decideOnce(tx, asked, context.now, async () => {
          const plan = planNewBackfill(entryIn(rows, name), context, job);
          if ((await tx.runningBackfills([key])).length >= MOST_AT_ONCE) {
            throw new Conflict(`Schedule '${name}' already has ${MOST_AT_ONCE} backfills running`);
          }
          return { plans: [plan], ids: [job.id] };
        }),
    });
    const started = plans[0]?.backfills[0];
    if (!started) return this.get(name, result[0] ?? '');
    await queue.announceChange();
    return { ...show(started), ...effect };
  }

  async list(name: string): Promise<Backfill[]> {
    return this.withOutcomes(name, await this.context.catalog.backfills(await readEntry(this.context, name)));
  }

  async get(name: string, id: string): Promise<Backfill> {
    const [backfill] = await this.withOutcomes(
      name,
      await this.context.catalog.backfills(keyFor(this.context, name), id),
    );
    if (!backfill) throw new NotFound(`Schedule '${name}' has no backfill '${id}'`);
    return backfill;
  }

  /** Runs that have started go on. Harmless once the backfill has ended. */
  async cancel(name: string, id: string, { caller }: RequestOptions = {}): Promise<Backfill> {
    const key = keyFor(this.context, name);
    await this.context.planner.commit({
      purpose: 'edit',
      lock: (tx) => tx.lock([key], 'wait'),
      async decide(rows, context, tx) {
        const entry = entryIn(rows, name);
        const job = (await tx.runningBackfills([key])).find((running) => running.id === id);
        if (!job) return { plans: [], result: undefined };
        const changes = [changeOf({ key, caller, action: 'cancel-backfill', body: { id } }, context.now)];
        return {
          plans: [planBackfillCancel(entry, context, job, await tx.openRows([entry]))],
          result: undefined,
          changes,
        };
      },
    });
    return this.get(name, id);
  }

  private async withOutcomes(name: string, jobs: readonly BackfillJob[]): Promise<Backfill[]> {
    const found = jobs.length > 0 ? await findHistory(this.context, name) : undefined;
    const span = { from: Math.min(...jobs.map(({ from }) => from)), to: Math.max(...jobs.map(({ to }) => to)) };
    const outcomes = found && (await this.context.history.backfillOutcomes(found.key, span));
    return jobs.map((job) => show(job, outcomes?.get(job.id)));
  }
}

function show(job: BackfillJob, outcomes: OutcomeCounts = noOutcomes()): Backfill {
  const { orgId: _org, timing, cursor: _cursor, waiting: _waiting, ...shown } = job;
  const { state, slots, started, skipped } = job;
  const remaining = state === 'COMPLETED' ? 0 : Math.max(0, slots - started - skipped);
  return { ...shown, overlap: overlapRuleOf(timing.policy, job), remaining, outcomes: { ...outcomes, skipped } };
}
