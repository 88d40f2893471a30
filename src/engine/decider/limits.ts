/** A task definition's concurrency and rate limits. */

import { SECOND } from '../../common/clock.js';
import type { TaskState } from '../model/state.js';

/** 0 means no limit. */
export interface Limits {
  name: string;
  concurrent: number;
  perWindow: number;
  window: number;
}

/** Undefined when there are no limits. As in Conductor, they do not apply to scripts. */
export function limitsOf({ step, awaits }: TaskState): Limits | undefined {
  const definition = step.task.taskDefinition;
  if (!definition || awaits === 'script') return undefined;
  const { name, concurrentExecLimit: concurrent = 0, rateLimitFrequencyInSeconds: seconds } = definition;
  const perWindow = seconds > 0 ? definition.rateLimitPerFrequency : 0;
  return concurrent > 0 || perWindow > 0 ? { name, concurrent, perWindow, window: seconds * SECOND } : undefined;
}
