/** Small copies of a schedule's JSON, stored beside it so that lists and the load chart never read a large input. */

import { isJsonObject, type JsonObject, stringifyJson } from '../../common/json.js';
import type { Row } from '../database.js';

/** A schedule whose JSON is no longer than this is its own summary. */
export const SMALL_SCHEDULE = 2048;

export type SummaryColumns = Pick<Row<'workflow_schedule'>, 'timing_json' | 'summary_json'>;

/** `json` is the schedule as it is stored. */
export function summaryColumns(schedule: JsonObject, json: string): SummaryColumns {
  const { cronExpression, zoneId, cronSchedules, scheduleStartTime, scheduleEndTime, paused, pausedUntil, policy } =
    schedule;
  const timing = { cronExpression, zoneId, cronSchedules, scheduleStartTime, scheduleEndTime, policy };
  return {
    timing_json: stringifyJson({ ...timing, paused: paused || undefined, pausedUntil }),
    summary_json: json.length > SMALL_SCHEDULE ? stringifyJson(withoutInput(schedule)) : null,
  };
}

/** Empties the three parts of the start request that have no size limit. */
export function withoutInput<Stored extends { startWorkflowRequest?: unknown }>(schedule: Stored): Stored {
  const request = schedule.startWorkflowRequest;
  if (!isJsonObject(request)) return schedule;
  return { ...schedule, startWorkflowRequest: { ...request, input: {}, taskToDomain: {}, workflowDef: undefined } };
}
