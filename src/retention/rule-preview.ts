/** Counts the stored workflows that new rules would make deletable, by judging them under the old rules and the new. */

import { DAY, SECOND } from '../common/clock.js';
import { messageOf } from '../common/errors.js';
import { giveWay } from '../common/give-way.js';
import type { RetentionRule, RulePreview } from '../wire/retention.js';
import { candidateBatches } from './candidates.js';
import { idsOf } from './families.js';
import type { Family, TimeWindow } from './history.js';
import { Judge } from './judge.js';
import type { PassContext } from './pass.js';
import { Rules } from './rules.js';

const LONGEST_COUNT = 15 * SECOND;
const BATCH_SIZE = 250;
const NAMES_SHOWN = 100;

/** Workflows older than the longest old retention are mostly deletable already, so they come last. */
function windowsFor(before: Rules, after: Rules, now: number): TimeWindow[] {
  const end = Math.max(0, after.cutOffAt(now) + 1);
  const middle = Math.min(end, Math.max(0, now - Math.round(before.longestDays * DAY)));
  const windows = [
    { from: middle, before: end },
    { from: 0, before: middle },
  ];
  return windows.filter((window) => window.from < window.before);
}

export async function previewRules(
  context: PassContext,
  proposed: RetentionRule[],
  signal?: AbortSignal,
): Promise<Omit<RulePreview, 'warnings'>> {
  const { settings, index, executions, stores, clock } = context;
  const [now, deadline, current] = [clock.now(), performance.now() + LONGEST_COUNT, await stores.rules.read()];
  const [oldJudge, newJudge] = [new Judge(context, async () => current), new Judge(context, async () => proposed)];
  const byName = new Map<string, number>();
  let [examined, newlyDeletable] = [0, 0];
  let incomplete: string | undefined;

  const deletable = async (judge: Judge, families: readonly Family[]): Promise<Family[]> => {
    const verdicts = await judge.verdictsOn(families, now);
    for (const verdict of verdicts) if ('failure' in verdict) incomplete ??= verdict.failure;
    return verdicts.flatMap((verdict) => ('removal' in verdict ? [verdict.family] : []));
  };
  const count = async (ids: string[]): Promise<void> => {
    const { families, unreadable } = await executions.readFamilies(ids);
    incomplete ??= unreadable[0]?.message;
    const going = await deletable(newJudge, families);
    const goingAnyway = new Set(idsOf((await deletable(oldJudge, going)).flat()));
    // Every member of a deletable family comes up in some batch, and is counted there.
    const listed = new Set(ids);
    for (const { workflowId, workflowName } of going.flat()) {
      if (!listed.has(workflowId) || goingAnyway.has(workflowId)) continue;
      byName.set(workflowName, (byName.get(workflowName) ?? 0) + 1);
      newlyDeletable++;
    }
    examined += ids.length;
  };
  const walk = async (): Promise<void> => {
    const days = settings.retentionDays;
    for (const window of windowsFor(new Rules(current, days), new Rules(proposed, days), now)) {
      for await (const { ids } of candidateBatches(index, window, BATCH_SIZE)) {
        signal?.throwIfAborted();
        if (performance.now() > deadline)
          throw new Error(`Counting stopped after ${examined} workflows, to answer in time`);
        await count(ids);
        await giveWay();
      }
    }
  };
  await walk().catch((error: unknown) => {
    incomplete = messageOf(error);
  });
  const byWorkflow = [...byName].map(([workflowName, count]) => ({ workflowName, count }));
  byWorkflow.sort((a, b) => b.count - a.count);
  return { newlyDeletable, byWorkflow: byWorkflow.slice(0, NAMES_SHOWN), examined, incomplete };
}
