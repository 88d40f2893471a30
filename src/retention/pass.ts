/** One run of the cleaner: walks the buckets in batches, and removes the families that have expired. */

import type { Clock } from '../common/clock.js';
import { giveWay } from '../common/give-way.js';
import { type Bucket, bucketsBefore, positionWithin } from './buckets.js';
import { candidateBatches, withoutGone } from './candidates.js';
import { type Allowance, fingerprintOf } from './confirmation.js';
import type { Member, Outcome, Position, Removal } from './history.js';
import { Judge, type JudgeContext, type Verdict } from './judge.js';
import type { LeaseKeeper } from './lease-keeper.js';
import { RecentIds } from './recent-ids.js';
import type { Remover } from './remover.js';
import { isFinished } from './rules.js';
import type { Tally } from './tally.js';
import type { KeepCause } from './verdict.js';

export interface PassContext extends JudgeContext {
  remover: Remover;
  clock: Clock;
}

const UNCONFIRMED: KeepCause = { reason: 'unconfirmed', message: 'Deleting it would exceed what the dry run showed' };

export class Pass {
  private readonly judge: Judge;
  /** Keeps a lagging index, or a family that is met by several members, from being dealt with twice. */
  private readonly recent = new RecentIds();
  /** In a dry run: the workflows that a real pass would have deleted by now, and the index has not listed yet. */
  private readonly pretendedGone = new Set<string>();

  constructor(
    private readonly context: PassContext,
    private readonly tally: Tally,
    private readonly keeper: LeaseKeeper,
    private readonly allowance?: Allowance,
  ) {
    this.judge = new Judge(context);
  }

  /** Returns early when the keeper's signal aborts. A dry run takes the same way, and changes nothing. */
  async run(): Promise<void> {
    const { settings, index, executions, stores } = this.context;
    const { report } = this.tally;
    const { signal } = this.keeper;
    await this.finishInterrupted();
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

  /** Completes the deletions that an earlier pass left half done on an attached server. */
  private async finishInterrupted(): Promise<void> {
    const { remover, stores } = this.context;
    if (this.tally.report.dryRun) {
      for (const rootId of await stores.notes.interrupted('cleaner', Number.MAX_SAFE_INTEGER)) {
        this.pretendToDelete((await stores.notes.notesOf(rootId)).map(({ member }) => member));
      }
      return;
    }
    for await (const outcome of remover.finishInterrupted('cleaner', this.keeper.signal)) {
      this.allowance?.spend(outcome.deleted);
      this.record(outcome);
    }
  }

  /** Returns where the next pass goes on, unless the bucket was walked to its end. */
  private async walk(bucket: Bucket, start: Position | undefined): Promise<Position | undefined> {
    const { settings, index, clock } = this.context;
    const { report } = this.tally;
    const { signal } = this.keeper;
    const listed = candidateBatches(index, bucket, settings.batchSize, start);
    const batches = report.dryRun ? withoutGone(listed, this.pretendedGone, settings.batchSize) : listed;
    let [position, count] = [start, 0];
    for await (const { ids, next, isLast } of batches) {
      if (ids.length > 0) await this.clean(ids);
      if (signal.aborted) return position;
      position = next;
      if (isLast) break;
      if (++count === settings.maxIterationsPerDay) {
        report.capped = true;
        break;
      }
      await (settings.batchPause > 0 ? clock.sleep(settings.batchPause, signal) : giveWay());
      if (signal.aborted) break;
    }
    return position;
  }

  private async clean(listed: readonly string[]): Promise<void> {
    const { id: passId, actor, address, dryRun } = this.tally.report;
    const removals = await this.confirmedAmong(await this.examine(listed.filter((id) => this.recent.addIfNew(id))));
    if (dryRun) {
      for (const { members } of removals) this.pretendToDelete(members);
      for (const id of listed) this.pretendedGone.delete(id);
    }
    await this.keeper.checkIn();
    if (dryRun) return;
    const attribution = { by: 'cleaner', actor, address, passId } as const;
    for await (const outcome of this.context.remover.remove(removals, attribution, this.keeper.signal)) {
      this.record(outcome);
      this.keeper.checkLease();
    }
  }

  private pretendToDelete(members: readonly Member[]): void {
    this.record({ members, deleted: members });
    for (const { workflowId } of members) this.pretendedGone.add(workflowId);
  }

  /** All of them, unless the pass confirms a dry run. */
  private async confirmedAmong(removals: Removal[]): Promise<Removal[]> {
    const { allowance, tally, context } = this;
    if (!allowance) return removals;
    const { revision } = await context.stores.rules.readWithRevision();
    if (fingerprintOf(revision, context.settings) !== tally.report.fingerprint) {
      this.keeper.abort('The rules changed after the dry run was confirmed');
      return [];
    }
    return removals.filter(({ members }) => {
      const isCovered = allowance.covers(members);
      if (isCovered) allowance.spend(members);
      else for (const member of members) tally.kept(member, UNCONFIRMED);
      return isCovered;
    });
  }

  /** Counts the candidates that stay, and returns what is to go. */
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
      const cause = 'causes' in verdict ? verdict.causes[place] : undefined;
      if (cause) tally.kept(member, cause);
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
