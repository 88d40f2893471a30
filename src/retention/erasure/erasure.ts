/**
 * One erasure. It first deletes the stored workflows, without archiving them, and then clears what other tables hold
 * of them and of those deleted earlier. The audit keeps the correlation id until that second step, so repeating a
 * request that failed completes it.
 */

import { randomUUID } from 'node:crypto';
import { batchesOf, pacedBatchesOf } from '../../common/batches.js';
import type { Caller } from '../../common/caller.js';
import { SECOND } from '../../common/clock.js';
import { messageOf, Unavailable } from '../../common/errors.js';
import type { ErasureReport, ErasureRequest, Remainder } from '../../wire/erasure.js';
import { branchesOf } from '../branches.js';
import { familiesOf, idsOf } from '../families.js';
import type { Attribution, Family, Member, Removal } from '../history.js';
import { unsettledObstacle } from '../obstacles.js';
import type { PassContext } from '../pass.js';
import type { AuditedWorkflow, ErasureStore, ScheduleRecord, Subject } from './erasure-store.js';

export const MOST_ERASED_AT_ONCE = 10_000;
/** Attached, deletes are slow. The report is not stored, so it must arrive before a client or a proxy stops waiting. */
const LONGEST_DELETING = 20 * SECOND;
const BATCH = { rows: 250 };
const MOST_LISTED = 1000;

/** The reason goes into the audit, which must not keep the correlation id. Very short ids turn up in any text. */
const withoutId = (reason: string, correlationId = ''): string =>
  correlationId.length < 4 ? reason : reason.replaceAll(correlationId, '[erased]');

const isServed = ({ archiveFiles, isErased }: AuditedWorkflow): boolean => archiveFiles.length > 0 && !isErased;

export class Erasure {
  private readonly report: ErasureReport;
  private readonly subject: Subject;
  private readonly attribution: Attribution;
  private readonly askedIds: ReadonlySet<string>;
  /** Every stored workflow that was read, whether it goes or not. */
  private readonly stored = new Set<string>();
  private readonly gone = new Map<string, Member>();
  private readonly ancestors = new Set<string>();
  private readonly listed = new Set<string>();

  constructor(
    private readonly context: PassContext,
    private readonly store: ErasureStore,
    private readonly request: ErasureRequest,
    caller: Caller,
  ) {
    const { reason, workflowIds = [], correlationId, dryRun = false } = request;
    const counts = { erased: 0, wouldErase: 0, deletedEarlier: 0, recordsCleared: 0 };
    const lists = { workflowIds: [], notReached: [], notReachedByKind: {}, warnings: [] };
    this.report = { id: randomUUID(), dryRun, ...counts, ...lists, more: false };
    this.subject = correlationId === undefined ? { workflowIds } : { correlationId };
    this.askedIds = new Set(workflowIds);
    this.attribution = { by: 'erasure', ...caller, passId: this.report.id, reason: withoutId(reason, correlationId) };
  }

  async run(): Promise<ErasureReport> {
    const { report, store, subject } = this;
    const deadline = this.context.clock.now() + LONGEST_DELETING;
    const records = await store.recordsOf(subject, MOST_ERASED_AT_ONCE);
    for await (const ids of this.candidates(records)) {
      const unread = ids.filter((id) => !this.stored.has(id));
      if (unread.length === 0) continue;
      // Every request erases something, or repeating it might never get past the workflows that stay.
      const isLate = this.gone.size > 0 && this.context.clock.now() >= deadline;
      report.more = isLate || this.gone.size >= MOST_ERASED_AT_ONCE;
      if (report.more) break;
      await this.eraseStored(unread);
    }
    report[report.dryRun ? 'wouldErase' : 'erased'] = this.gone.size;
    const audited = await store.auditedFamilies(subject, MOST_ERASED_AT_ONCE + this.gone.size);
    if (!report.more) await this.addDeletedEarlier(audited, records);
    await this.clearTraces(audited, records);
    await this.listWhatRemains(audited, records);
    report.workflowIds = [...this.gone.keys()].slice(0, MOST_LISTED);
    return report;
  }

  private readonly isAsked = ({ workflowId, correlationId }: Member): boolean =>
    'correlationId' in this.subject ? correlationId === this.subject.correlationId : this.askedIds.has(workflowId);

  /** The schedule records find runs that an attached server's index lacks. */
  private async *candidates(records: readonly ScheduleRecord[]): AsyncIterable<string[]> {
    if ('workflowIds' in this.subject) return yield* batchesOf(this.askedIds, BATCH);
    yield* batchesOf(idsOf(records.map(({ member }) => member)), BATCH);
    try {
      for await (const ids of this.context.index.withCorrelationId(this.subject.correlationId))
        yield* batchesOf(ids, BATCH);
    } catch (error) {
      if (error instanceof Unavailable) throw error;
      this.remains(
        'failed',
        'search',
        `The search is incomplete, so erase any others by their ids: ${messageOf(error)}`,
      );
    }
  }

  private async eraseStored(ids: readonly string[]): Promise<void> {
    const { executions, stores, remover } = this.context;
    const { families, unreadable } = await executions.readFamilies(ids);
    for (const { workflowId, message } of unreadable) this.remains('failed', workflowId, message);
    for (const { workflowId } of [...families.flat(), ...unreadable]) this.stored.add(workflowId);
    const unheld = await this.removalsIn(families);
    const polled = await stores.unsettledAmong(unheld.map(({ members }) => members[0]));
    for (const id of polled) this.remains('polled', id, `${unsettledObstacle(id).message}; try again`);
    const removals = unheld.filter(({ members }) => !polled.has(members[0].workflowId));
    const outcomes = this.report.dryRun
      ? removals.map(({ members }) => ({ members, deleted: members, obstacle: undefined }))
      : remover.erase(removals, this.attribution);
    for await (const { members, deleted, obstacle } of outcomes) {
      for (const member of deleted) this.gone.set(member.workflowId, member);
      if (obstacle) this.remains(obstacle.reason, members[0]?.workflowId ?? '', obstacle.message);
    }
    for (const id of this.ancestorsOfGone(removals)) this.ancestors.add(id);
  }

  private *ancestorsOfGone(removals: readonly Removal[]): Iterable<string> {
    for (const { members, family } of removals) {
      const parentOf = new Map(family.map(({ workflowId, parentId }) => [workflowId, parentId]));
      const top = members[0].workflowId;
      if (!this.gone.has(top)) continue;
      for (let id = parentOf.get(top); id !== undefined && parentOf.has(id); id = parentOf.get(id)) yield id;
    }
  }

  private async removalsIn(families: readonly Family[]): Promise<Removal[]> {
    const { removals, refused } = branchesOf(
      families,
      this.isAsked,
      await this.context.stores.holds.heldAmong(families.flat()),
    );
    for (const { reason, workflowId, message } of refused) this.remains(reason, workflowId, message);
    return removals;
  }

  /** Holds protect these too, as far as the audit or the record describes them. */
  private async addDeletedEarlier(
    audited: readonly AuditedWorkflow[],
    records: readonly ScheduleRecord[],
  ): Promise<void> {
    const known = new Map<string, Member>();
    for (const { member, isPolled } of records) {
      if (!isPolled) known.set(member.workflowId, member);
      else this.remains('polled', member.workflowId, 'Its schedule record is still POLLED; try again');
    }
    for (const { member } of audited) {
      const correlationId = member.correlationId ?? known.get(member.workflowId)?.correlationId;
      known.set(member.workflowId, { ...member, correlationId });
    }
    const seen = new Set([...this.stored, ...known.keys(), ...records.map(({ member }) => member.workflowId)]);
    const unknown = [...this.askedIds].filter((id) => !seen.has(id));
    for (const id of unknown) this.remains('not-found', id, 'Neither a stored workflow nor the audit has this id');
    // The history or an alert may still quote them.
    if (!this.report.dryRun)
      await this.store.clear({ workflowIds: unknown, records: [], toAudit: [] }, this.attribution);
    for (const id of this.stored) known.delete(id);
    const removals = await this.removalsIn(familiesOf(known));
    for (const member of removals.flatMap(({ members }) => members)) {
      this.gone.set(member.workflowId, member);
      this.report.deletedEarlier++;
    }
    // The archive route still serves an ancestor that was archived.
    const archived = new Set(idsOf(audited.filter(isServed).map(({ member }) => member)));
    for (const id of this.ancestorsOfGone(removals)) if (archived.has(id)) this.ancestors.add(id);
    const isCut = Math.max(records.length, audited.length) >= MOST_ERASED_AT_ONCE;
    this.report.more = isCut && this.report.deletedEarlier > 0;
  }

  private async clearTraces(audited: readonly AuditedWorkflow[], found: readonly ScheduleRecord[]): Promise<void> {
    const { report, store, stored, gone } = this;
    const erased = new Set(audited.filter(({ isErased }) => isErased).map(({ member }) => member.workflowId));
    // A run that a rerun gave this correlation id has another in its record, which was therefore not found before.
    const ofStored =
      'correlationId' in this.subject ? await store.recordsOf({ workflowIds: [...gone.keys()] }, gone.size) : found;
    const recordOf = new Map(
      ofStored.filter(({ isPolled }) => !isPolled).map((record) => [record.member.workflowId, record]),
    );
    for await (const members of pacedBatchesOf(gone.values(), BATCH)) {
      const workflowIds = idsOf(members);
      const records = workflowIds.flatMap((id) => recordOf.get(id) ?? []);
      const toAudit = members.filter(({ workflowId }) => !stored.has(workflowId) && !erased.has(workflowId));
      if (!report.dryRun) await store.clear({ workflowIds, records, toAudit }, this.attribution);
      report.recordsCleared += records.length;
    }
  }

  private async listWhatRemains(
    audited: readonly AuditedWorkflow[],
    records: readonly ScheduleRecord[],
  ): Promise<void> {
    const { report, store, gone } = this;
    const { correlationId } = this.request;
    for (const id of this.ancestors) {
      if (!gone.has(id)) this.remains('parent', id, 'Its tasks hold the input and output of an erased sub-workflow');
    }
    for (const { member, archiveFiles } of audited) {
      if (!gone.has(member.workflowId)) continue;
      for (const file of archiveFiles)
        this.remains('archive-file', file, 'It has an earlier copy, which is no longer served');
    }
    const runs = [...gone.values(), ...records.map(({ member }) => member)];
    const kept = await store.inputsKept(
      [...new Set(runs.flatMap(({ scheduleName }) => scheduleName ?? []))],
      correlationId,
    );
    for (const name of kept.schedules)
      this.remains('schedule', name, 'Its request may hold the data; edit or delete the schedule');
    for (const { id, kind, name } of kept.changes)
      this.remains('change-log', String(id), `This change of ${kind} '${name}' may hold the data`);

    report.warnings.push(...this.context.index.outOfReach);
    const left = report.erased > 0 ? await this.context.executions.leftInIndex?.() : undefined;
    for (const id of left?.workflowIds ?? [])
      this.remains('failed', id, "Conductor's index still lists it or its tasks");
    if (correlationId !== undefined && (await store.hasArchivesWithoutCorrelationIds())) {
      report.warnings.push(
        'Workflows that Downbeat 0.1 archived have no correlation id in the audit. Erase those by their ids.',
      );
    }
  }

  private remains(kind: Remainder['kind'], id: string, message: string): void {
    if (this.listed.size === this.listed.add(`${kind} ${id}`).size) return;
    const count = (this.report.notReachedByKind[kind] ?? 0) + 1;
    this.report.notReachedByKind[kind] = count;
    if (count <= MOST_LISTED) this.report.notReached.push({ kind, id, message });
  }
}
