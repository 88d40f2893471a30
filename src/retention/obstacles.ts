/** The reasons for which a removal does not go through, worded alike on every engine. */

import { messageOf } from '../common/errors.js';
import type { Outcome } from './history.js';

export type Obstacle = NonNullable<Outcome['obstacle']>;

export function heldObstacle(workflowId: string): Obstacle {
  return { reason: 'held', message: `Workflow ${workflowId} is held` };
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
