/** Which workflows a named hold matches, and whether a change narrows it. Pure. */

import type { HoldConditions } from '../wire/legal-holds.js';
import { covers, matches, parseGlob } from './glob.js';
import type { Member } from './history.js';
import { isFinished } from './rules.js';

/** All the given conditions must match. The time range matches a workflow that ran during any part of it. */
export function matcherOf(conditions: HoldConditions): (member: Member) => boolean {
  const { workflowIds, correlationId, workflow, schedule, from, to } = conditions;
  const ids = workflowIds && new Set(workflowIds);
  const glob = workflow === undefined ? undefined : parseGlob(workflow);
  return (member) =>
    (ids === undefined || ids.has(member.workflowId)) &&
    (correlationId === undefined || correlationId === member.correlationId) &&
    (schedule === undefined || schedule === member.scheduleName || member.inputUnreadable === true) &&
    (from === undefined || !isFinished(member.status) || member.endTime >= from) &&
    (to === undefined || (member.startTime ?? 0) <= to) &&
    (glob === undefined || matches(glob, member.workflowName));
}

/** False only when `after` surely matches everything that `before` does. */
export function narrows(before: HoldConditions, after: HoldConditions): boolean {
  const ids = new Set(after.workflowIds);
  const coversNames = (glob: string): boolean =>
    glob === before.workflow || covers(parseGlob(glob), parseGlob(before.workflow ?? '*'));
  return (
    (after.workflowIds !== undefined && !before.workflowIds?.every((id) => ids.has(id))) ||
    (after.correlationId !== undefined && after.correlationId !== before.correlationId) ||
    (after.schedule !== undefined && after.schedule !== before.schedule) ||
    (after.workflow !== undefined && !coversNames(after.workflow)) ||
    (after.from ?? 0) > (before.from ?? 0) ||
    (after.to ?? Infinity) < (before.to ?? Infinity)
  );
}
