/** Reads, with no lock held, what the gate needs to know of runs and of other schedules. */

import type { ScheduleReader } from '../due-queue.js';
import { type Entry, groupByKey, keyOf, type WaitingSlot } from '../model.js';
import { judgeDependencies, neededSlot, type Upstream, type Verdict } from '../plan/dependencies.js';
import type { Evidence } from '../plan/gate.js';
import type { Statuses } from '../plan/runs.js';
import type { WorkflowStarter } from '../workflow-starter.js';

export async function gatherEvidence(
  reader: ScheduleReader,
  starter: WorkflowStarter,
  entries: readonly Entry[],
  now: number,
): Promise<Evidence> {
  const waiting = groupByKey(await reader.waitingSlots(entries));
  const runs = await reader.watchedRuns(entries);
  const upstreams = await readUpstreams(reader, entries, waiting);
  const upstreamRuns = [...upstreams.values()].flatMap((upstream) => upstream.runs);
  const asked = [...runs, ...upstreamRuns.filter(({ status }) => status !== 'COMPLETED')];
  const statuses = await statusesOf(starter, new Set(asked.flatMap(({ workflowId }) => workflowId ?? [])));

  const verdicts = new Map<string, Verdict>();
  for (const entry of entries) {
    const upstreamOf = (scheduleName: string): Upstream | undefined =>
      upstreams.get(keyOf({ orgId: entry.orgId, scheduleName }));
    for (const slot of waiting.get(keyOf(entry)) ?? []) {
      verdicts.set(slot.executionId, judgeDependencies(slot, entry.schedule.policy, upstreamOf, statuses, now));
    }
  }
  return { statuses, verdicts };
}

async function statusesOf(starter: WorkflowStarter, ids: ReadonlySet<string>): Promise<Statuses> {
  const found = ids.size > 0 ? await starter.statuses([...ids]) : undefined;
  return new Map([...ids].map((id) => [id, found?.get(id) ?? 'DELETED']));
}

/** A slot moves from a cursor to the gate to a run. Reading in that order finds it in at least one place. */
async function readUpstreams(
  reader: ScheduleReader,
  entries: readonly Entry[],
  waiting: ReadonlyMap<string, WaitingSlot[]>,
): Promise<Map<string, Upstream>> {
  const needs = entries.flatMap((entry) => {
    const times = waiting.get(keyOf(entry))?.map(({ time }) => time);
    const dependsOn = entry.schedule.policy?.dependsOn ?? [];
    return times ? dependsOn.map(({ schedule }) => ({ orgId: entry.orgId, scheduleName: schedule, times })) : [];
  });
  const upstreams = new Map<string, Upstream>();
  if (needs.length === 0) return upstreams;

  const needsByKey = groupByKey(needs);
  const found = await reader.entries(needs);
  const backfills = groupByKey(await reader.runningBackfills(needs));
  const atTheGate = groupByKey(await reader.waitingSlots(needs));
  for (const entry of found.entries) {
    const key = keyOf(entry);
    const times = new Set(needsByKey.get(key)?.flatMap((need) => need.times));
    const runs = await reader.runsAt(
      entry,
      [...times].flatMap((time) => neededSlot(entry, time) ?? []),
    );
    upstreams.set(key, { entry, backfills: backfills.get(key) ?? [], waiting: atTheGate.get(key) ?? [], runs });
  }
  return upstreams;
}
