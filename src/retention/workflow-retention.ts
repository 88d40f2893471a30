/** What keeps one workflow, and until when. */

import type { WorkflowRetention } from '../wire/legal-holds.js';
import { LatestRunFinder } from './latest-runs.js';
import { unreadable, workflowNotFound } from './manual-delete.js';
import type { PassContext } from './pass.js';
import { Rules } from './rules.js';
import { hasAutomaticPasses } from './settings.js';

export async function retentionOf(context: PassContext, workflowId: string): Promise<WorkflowRetention> {
  const { settings, stores, index, executions } = context;
  const reading = await executions.readFamilies([workflowId]);
  if (reading.unreadable[0]) throw unreadable(reading.unreadable[0].message);
  const family = reading.families.flat();
  const own = family.find((member) => member.workflowId === workflowId);
  if (!own) throw workflowNotFound(workflowId);
  const ownFirst = [own, ...family.filter((member) => member !== own)];

  const held = await stores.holds.heldAmong(family);
  const holds = ownFirst.flatMap((member) => held.get(member.workflowId) ?? []).toReversed();
  const eachOnce = new Map(holds.map((hold) => [JSON.stringify([hold.name, hold.name ?? hold.workflowId]), hold]));

  const rules = new Rules(await stores.rules.read(), settings.retentionDays);
  const last = ownFirst
    .map(({ workflowId: id, workflowName, status, endTime }) => ({
      id,
      time: endTime + (rules.ruleFor(workflowName, status)?.keepFor ?? Infinity),
    }))
    .reduce((latest, next) => (next.time > latest.time ? next : latest));
  const { latest } = await new LatestRunFinder(index, executions).among(family, rules);
  return {
    holds: [...eachOnce.values()].reverse(),
    rule: rules.ruleFor(own.workflowName, own.status)?.rule,
    expiresAt: Number.isFinite(last.time) ? last.time : undefined,
    expiresWith: last.id === workflowId ? undefined : last.id,
    keptAsLatest: latest.size > 0,
    automatic: hasAutomaticPasses(settings),
  };
}
