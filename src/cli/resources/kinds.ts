/** The four kinds of thing that `apply` and `export` handle, and how each is told from its keys. */

import type { JsonObject } from '../../common/json.js';
import type { TaskDef, WorkflowDef } from '../../wire/definitions.js';
import type { ScheduleInput, Tag } from '../../wire/schedule.js';
import type { CalendarInput } from '../../wire/schedule-policy.js';
import type { Entry } from './documents.js';

/** In the order of saving: each kind may refer to those before it. */
export const KINDS = ['task', 'workflow', 'calendar', 'schedule'] as const;
export type Kind = (typeof KINDS)[number];

export type TaggedSchedule = ScheduleInput & { tags?: Tag[] };

export type Parsed =
  | { kind: 'task'; value: TaskDef }
  | { kind: 'workflow'; value: WorkflowDef }
  | { kind: 'calendar'; value: CalendarInput & { name: string } }
  | { kind: 'schedule'; value: TaggedSchedule };

/** One thing that a file declares. */
export type Resource = Parsed & { entry: Entry };
export type ResourceOf<Of extends Kind> = Extract<Resource, { kind: Of }>;

/** Loose enough that a thing with one misspelt key is still known for what it is. */
const TELLING_KEYS: readonly (readonly [Kind, RegExp])[] = [
  ['schedule', /^(cron|startWorkflow|zoneId|policy$)/i],
  ['workflow', /^(tasks|version|schemaVersion|inputParameters|outputParameters)$/i],
  ['calendar', /^(date|range)s?$/i],
  ['task', /^(retry|rateLimit|concurrent|backoff|owner|inputTemplate)|timeout|putKeys$/i],
];

export const HOW_KINDS_ARE_TOLD =
  'a schedule has cronExpression, a calendar dates or ranges, a workflow definition tasks, and a task definition retryCount or another of its settings';

export function kindOf(value: JsonObject): Kind | undefined {
  return TELLING_KEYS.find(([, telling]) => Object.keys(value).some((key) => telling.test(key)))?.[0];
}

/** Names a thing for people, and is distinct for distinct things. */
export function labelOf(kind: Kind, { name, version = 1 }: JsonObject): string {
  return kind === 'workflow' ? `workflow ${name} (version ${version})` : `${kind} ${name}`;
}

export function ofKind<Of extends Kind>(resources: readonly Resource[], kind: Of): ResourceOf<Of>[] {
  return resources.filter((resource): resource is ResourceOf<Of> => resource.kind === kind);
}
