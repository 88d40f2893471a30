/** Tells from a workflow's input which schedule started it. The history cannot, since it is pruned. */

import { isJsonObject } from '../common/json.js';
import { name } from '../wire/fields.js';
import type { Member } from './history.js';

export const SCHEDULE_KEY = '_startedByScheduler';

export type ScheduleOrigin = Pick<Member, 'scheduleName' | 'executionId' | 'inputUnreadable'>;

export function originIn(input: unknown): ScheduleOrigin {
  if (!isJsonObject(input) || input[SCHEDULE_KEY] === undefined) return {};
  return {
    scheduleName: name.safeParse(input[SCHEDULE_KEY]).data,
    executionId: name.safeParse(input._executionId).data,
  };
}
