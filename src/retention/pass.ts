/** One run of the cleaner: walks the buckets in batches, and removes the families that have expired. */

import type { Clock } from '../common/clock.js';
import { giveWay } from '../common/give-way.js';
import { type Bucket, bucketsBefore, positionWithin } from './buckets.js';
import type { ExecutionDAOFacade, IndexDAO, Outcome, Position, Removal } from './history.js';
import { Judge, type Verdict } from './judge.js';
import { LatestRunFinder } from './latest-runs.js';
import type { LeaseKeeper } from './lease-keeper.js';
import { RecentIds } from './recent-ids.js';
import type { Remover } from './remover.js';
import { isFinished } from './rules.js';
import type { RetentionSettings } from './settings.js';
import type { RetentionStores } from './stores.js';
import type { Tally } from './tally.js';

export interface PassContext {
  settings: RetentionSettings;
  index: IndexDAO;
  executions: ExecutionDAOFacade;
  remover: Remover;
  stores: RetentionStores;
  clock: Clock;
}

export class Pass {
  private readonly judge: Judge;
  /** Keeps a lagging index, or a family that is met by several members, from being dealt with twice. */
  private readonly recent = new RecentIds();

  constructor(
    private readonly context: PassContext,
    private readonly tally: Tally,
    private readonly keeper: LeaseKeeper,
  ) {
    const { stores, index, executions, settings } = context;
    this.judge = new Judge(stores, new LatestRunFinder(index, executions), settings.retentionDays);
  }

  /** Returns early when the keeper's signal aborts. A dry run takes the same way, and changes nothing. */
  async run(): Promise<void> {
    const { settings, index, executions, remover, stores } = this.context;
    const { report } = this.tally;
    const { signal } = this.keeper;
    if (!report.dryRun) {
      for await (const outcome of remover.finishInterrupted('cleaner', signal)) this.record(outcome);
    }
    const buckets = bucketsBefore(report.cutOff, settings.catchUpDays, settings.sweepOlder);
    const allBuckets = { from: buckets.at(-1)?.from ?? 0, before: buckets[0]?.before ?? 0 };
    report.expected = (await index.countFinished(allBuckets)).count;
    const positions = await stores.passes.readPositions();
    for (const bucket of buckets) {
      await giveWay();
      if (signal.aborted) return;
      const position = await this.walk(bucket, positionWithin(bucket, positions.get(bucket.key)));
      if (position) positions.set(bucket.key, position);
      const changed = position !== undefined || positions.delete(bucket.key);
      if (changed && !report.dryRun) await stores.passes.savePositions(positions);
    }
    const left = report.deleted > 0 && !signal.aborted ? await executions.leftInIndex?.() : undefined;
    if (left) this.tally.leftInIndex(left);
  }

  /** Answers with where the next pass goes on, unless the bucket was walked to its end. */
  private async walk(bucket: Bucket, start: Position | undefined): Promise<Position | undefined> {
    const { settings, index, clock } = this.context;
    const { signal } = this.keeper;
    let position = start;
    for (let batch = 1; ; batch++) {
      const { ids, next } = await index.searchArchivableWorkflows(bucket, settings.batchSize, position);
      if (ids.length > 0) await this.clean(ids);
      if (signal.aborted) return position;
      if (next && batch === settings.maxIterationsPerDay) this.tally.report.capped = true;
      if (!next || batch === settings.maxIterationsPerDay) return next;
      position = next;
      await (settings.batchPause > 0 ? clock.sleep(settings.batchPause, signal) : giveWay());
      if (signal.aborted) return position;
    }
  }

  private async clean(listed: readonly string[]): Promise<void> {
    const { remover } = this.context;
    const { id: passId, actor, dryRun } = this.tally.report;
    const removals = await this.examine(listed.filter((id) => this.recent.addIfNew(id)));
    if (dryRun) for (const { members } of removals) this.record({ members, deleted: members });
    await this.keeper.checkIn();
    if (dryRun) return;
    for await (const outcome of remover.remove(removals, { by: 'cleaner', actor, passId }, this.keeper.signal)) {
      this.record(outcome);
      this.keeper.checkLease();
    }
  }

  /** Counts the candidates that stay, and answers with what is to go. */
  private async examine(candidates: readonly string[]): Promise<Removal[]> {
    const { tally } = this;
    const { families, unreadable } = await this.context.executions.readFamilies(candidates);
    const verdicts = await this.judge.verdictsOn(families, tally.report.asOf ?? tally.report.startTime);
    const unaccounted = new Set(candidates);
    for (const { workflowId, message } of unreadable) {
      if (unaccounted.delete(workflowId)) tally.failed({ workflowId }, message);
    }
    for (const verdict of verdicts) this.account(verdict, unaccounted);
    for (const workflowId of unaccounted) tally.missing(workflowId);
    tally.report.examined += candidates.length;
    return verdicts.flatMap((verdict) => ('removal' in verdict ? [verdict.removal] : []));
  }

  /** Members that later batches would list are counted now, so that a large family is read only once. */
  private account(verdict: Verdict, unaccounted: Set<string>): void {
    const { tally, recent } = this;
    for (const [place, member] of verdict.family.entries()) {
      const isPastCutOff = isFinished(member.status) && member.endTime <= tally.report.cutOff;
      if (!unaccounted.delete(member.workflowId)) {
        if (!isPastCutOff || !recent.addIfNew(member.workflowId)) continue;
        tally.report.examined++;
      }
      const keeping = 'keepings' in verdict ? verdict.keepings[place] : undefined;
      if (keeping) tally.kept(member, keeping);
      if ('failure' in verdict) tally.failed(member, verdict.failure);
    }
  }

  private record({ members, deleted, obstacle }: Outcome): void {
    this.tally.went(deleted);
    for (const { workflowId } of members) this.recent.addIfNew(workflowId);
    if (!obstacle) return;
    const { reason, message } = obstacle;
    const gone = new Set(deleted);
    for (const member of members.filter((one) => !gone.has(one))) {
      if (reason === 'failed') this.tally.failed(member, message);
      else this.tally.kept(member, { reason, message });
    }
  }
}
