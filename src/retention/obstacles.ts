/** The reasons for which a removal does not go through, worded alike on every engine. */

import { messageOf } from '../common/errors.js';
import type { Member, Outcome } from './history.js';
import type { HoldsByWorkflow } from './stores.js';

export type Obstacle = NonNullable<Outcome['obstacle']>;

/** Undefined when none of the family is held. */
export function heldObstacle(family: readonly Member[], held: HoldsByWorkflow): Obstacle | undefined {
  const member = family.find(({ workflowId }) => held.has(workflowId));
  if (!member) return undefined;
  const names = held.get(member.workflowId)?.flatMap(({ name }) => (name === undefined ? [] : `'${name}'`)) ?? [];
  const by = names.length > 0 ? ` by legal hold ${names.slice(0, 5).join(', ')}` : '';
  return { reason: 'held', message: `Workflow ${member.workflowId} is held${by}` };
}

export function changedObstacle(workflowId: string): Obstacle {
  return { reason: 'changed', message: `Workflow ${workflowId} changed after it was read` };
}

export function laterRunObstacle(workflowId: string): Obstacle {
  return { reason: 'changed', message: `Workflow ${workflowId}, one of the latest runs, was deleted or runs again` };
}

export function unsettledObstacle(workflowId: string): Obstacle {
  return { reason: 'changed', message: `The scheduler has not yet recorded that it started workflow ${workflowId}` };
}

export function failedObstacle(error: unknown): Obstacle {
  return { reason: 'failed', message: messageOf(error).slice(0, 500) };
}
