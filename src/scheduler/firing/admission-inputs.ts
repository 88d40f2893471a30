/** Prepares an admission check with no lock held: brings the history up to date, and reads the upstream schedules. */

import type { ScheduleReader } from '../due-queue.js';
import type { OutcomeTracker } from '../history/outcome-tracker.js';
import type { HistoryRow } from '../history/row.js';
import { groupByKey, keyOf, type StoredSchedule } from '../model.js';
import { type DependencyStatus, dependencyStatusOf, neededSlot, type Upstream } from '../plan/dependencies.js';
import { overlapRuleOf } from '../plan/policy.js';

export interface Prepared {
  /** For each slot that was waiting, by execution id. */
  dependencies: Map<string, DependencyStatus>;
  /** The keys of the schedules whose runs the engine did not answer for, with its error. */
  unanswered: Map<string, unknown>;
}

export async function prepareAdmission(
  reader: ScheduleReader,
  tracker: OutcomeTracker,
  entries: readonly StoredSchedule[],
  now: number,
): Promise<Prepared> {
  const open = groupByKey(await reader.openRows(entries));
  const waitingOf = (entry: StoredSchedule): HistoryRow[] =>
    open.get(keyOf(entry))?.filter(({ state }) => state === 'waiting') ?? [];
  const limitsOverlap = (entry: StoredSchedule, slots: readonly HistoryRow[]): boolean =>
    slots.some((row) => overlapRuleOf(entry.schedule.policy, row) !== 'allow');
  const hasNewSlot = (entry: StoredSchedule): boolean =>
    limitsOverlap(
      entry,
      waitingOf(entry).filter(({ skipReason }) => !skipReason),
    );
  const revivable = groupByKey(tracker.mustPoll ? await reader.revivableRuns(entries.filter(hasNewSlot)) : []);
  const upstreams = await readUpstreams(reader, entries, waitingOf);
  const upstreamOf = ({ orgId }: StoredSchedule, scheduleName: string): Upstream | undefined =>
    upstreams.get(keyOf({ orgId, scheduleName }));

  const needs = entries.map((entry) => {
    const { policy } = entry.schedule;
    const needsAll = policy?.pauseAfterFailures !== undefined || limitsOverlap(entry, waitingOf(entry));
    const own = (open.get(keyOf(entry)) ?? []).filter(
      (row) => row.state === 'running' && (needsAll || row.overTimeout),
    );
    const dependsOn = waitingOf(entry).length > 0 ? (policy?.dependsOn ?? []) : [];
    const upstreamRuns = dependsOn.flatMap(({ schedule }) => upstreamOf(entry, schedule)?.rows ?? []);
    const unfinished = upstreamRuns.filter(({ state }) => state !== 'completed');
    return { key: keyOf(entry), runs: [...own, ...(revivable.get(keyOf(entry)) ?? []), ...unfinished] };
  });
  const { changed, unanswered } = await tracker.refresh(needs);
  for (const upstream of upstreams.values()) {
    upstream.rows = upstream.rows.map((row) => changed.get(row.executionId) ?? row);
  }

  const dependencies = new Map<string, DependencyStatus>();
  for (const entry of entries) {
    for (const row of waitingOf(entry)) {
      const status = dependencyStatusOf(row, entry.schedule.policy, (name) => upstreamOf(entry, name), now);
      dependencies.set(row.executionId, status);
    }
  }
  return { dependencies, unanswered };
}

/** A slot moves from a cursor to the history. Reading in that order finds it in at least one place. */
async function readUpstreams(
  reader: ScheduleReader,
  entries: readonly StoredSchedule[],
  waitingOf: (entry: StoredSchedule) => HistoryRow[],
): Promise<Map<string, Upstream>> {
  const needs = entries.flatMap((entry) => {
    const times = waitingOf(entry).map(({ slot }) => slot);
    const dependsOn = times.length > 0 ? (entry.schedule.policy?.dependsOn ?? []) : [];
    return dependsOn.map(({ schedule }) => ({ orgId: entry.orgId, scheduleName: schedule, times }));
  });
  const upstreams = new Map<string, Upstream>();
  if (needs.length === 0) return upstreams;

  const needsByKey = groupByKey(needs);
  const found = await reader.summaries(needs);
  const backfills = groupByKey(await reader.runningBackfills(needs));
  for (const entry of found.entries) {
    const key = keyOf(entry);
    const times = new Set(needsByKey.get(key)?.flatMap((need) => need.times));
    const slots = [...times].flatMap((time) => neededSlot(entry, time) ?? []);
    upstreams.set(key, { entry, backfills: backfills.get(key) ?? [], rows: await reader.rowsAt(entry, slots) });
  }
  return upstreams;
}
