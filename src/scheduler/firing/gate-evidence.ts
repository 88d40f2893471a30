/** Reads, with no lock held, what the gate needs to know of runs and of other schedules. */

import { type Clock, SECOND } from '../../common/clock.js';
import type { WorkflowStatus } from '../../wire/start-request.js';
import type { ScheduleReader } from '../due-queue.js';
import { type Entry, groupByKey, keyOf, type WaitingSlot } from '../model.js';
import { judgeDependencies, neededSlot, type Upstream, type Verdict } from '../plan/dependencies.js';
import type { Evidence } from '../plan/gate.js';
import type { WorkflowStarter } from '../workflow-starter.js';

const LONGEST_ASKING = 5 * SECOND;

/** The workflows whose status one schedule needs. */
interface Question {
  key: string;
  ids: string[];
}

interface Answers {
  statuses: Map<string, WorkflowStatus | 'DELETED'>;
  unanswered: Set<string>;
  fault?: unknown;
}

export async function gatherEvidence(
  reader: ScheduleReader,
  starter: WorkflowStarter,
  entries: readonly Entry[],
  clock: Clock,
): Promise<Evidence & Answers> {
  const now = clock.now();
  const waiting = groupByKey(await reader.waitingSlots(entries));
  const runs = groupByKey(await reader.watchedRuns(entries));
  const upstreams = await readUpstreams(reader, entries, waiting);
  const upstreamOf = ({ orgId }: Entry, scheduleName: string): Upstream | undefined =>
    upstreams.get(keyOf({ orgId, scheduleName }));
  const questions = entries.map((entry): Question => {
    const key = keyOf(entry);
    const dependsOn = waiting.has(key) ? (entry.schedule.policy?.dependsOn ?? []) : [];
    const upstreamRuns = dependsOn.flatMap(({ schedule }) => upstreamOf(entry, schedule)?.runs ?? []);
    const asked = [...(runs.get(key) ?? []), ...upstreamRuns.filter(({ status }) => status !== 'COMPLETED')];
    return { key, ids: asked.flatMap(({ workflowId }) => workflowId ?? []) };
  });
  const answers: Answers = { statuses: new Map(), unanswered: new Set() };
  const mayAskAgain = (): boolean => starter.capacity() > 0 && clock.now() - now < LONGEST_ASKING;
  await ask(
    starter,
    questions.filter(({ ids }) => ids.length > 0),
    answers,
    mayAskAgain,
  );

  const verdicts = new Map<string, Verdict>();
  for (const entry of entries) {
    for (const slot of waiting.get(keyOf(entry)) ?? []) {
      const verdict = judgeDependencies(
        slot,
        entry.schedule.policy,
        (name) => upstreamOf(entry, name),
        answers.statuses,
        now,
      );
      verdicts.set(slot.executionId, verdict);
    }
  }
  return { ...answers, verdicts };
}

/** Halves the questions after a fault, so that one unreadable run holds only the schedules that need it. */
async function ask(
  starter: WorkflowStarter,
  questions: readonly Question[],
  answers: Answers,
  mayAskAgain: () => boolean,
): Promise<void> {
  const ids = [...new Set(questions.flatMap((question) => question.ids))];
  if (ids.length === 0) return;
  try {
    const found = await starter.statuses(ids);
    for (const id of ids) answers.statuses.set(id, found.get(id) ?? 'DELETED');
  } catch (error) {
    answers.fault = error;
    if (questions.length === 1 || !mayAskAgain()) {
      for (const { key } of questions) answers.unanswered.add(key);
      return;
    }
    const half = questions.length >> 1;
    await ask(starter, questions.slice(0, half), answers, mayAskAgain);
    await ask(starter, questions.slice(half), answers, mayAskAgain);
  }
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
