/** The kinds of resource that `apply` and `export` handle, and how each is recognized by its keys. */

import type { JsonObject } from '../../common/json.js';
import type { TaskDef, WorkflowDef } from '../../wire/definitions.js';
import type { RetentionRule } from '../../wire/retention.js';
import type { ScheduleInput, Tag } from '../../wire/schedule.js';
import type { CalendarInput } from '../../wire/schedule-policy.js';
import type { FileEntry } from './documents.js';

/** In the order of saving: each kind may refer to those before it. */
export const KINDS = ['task', 'workflow', 'calendar', 'schedule', 'rules'] as const;
export type Kind = (typeof KINDS)[number];

export type TaggedSchedule = Omit<ScheduleInput, 'tags'> & { tags?: Tag[] };

export type Parsed =
  | { kind: 'task'; value: TaskDef }
  | { kind: 'workflow'; value: WorkflowDef }
  | { kind: 'calendar'; value: CalendarInput & { name: string } }
  | { kind: 'schedule'; value: TaggedSchedule }
  | { kind: 'rules'; value: { name: string; rules: RetentionRule[] } };

/** One resource that a file declares. */
export type Resource = Parsed & { entry: FileEntry };
export type ResourceOf<Of extends Kind> = Extract<Resource, { kind: Of }>;

/** Loose enough that a resource with one misspelt key is still recognized. */
const KIND_KEYS: readonly (readonly [Kind, RegExp])[] = [
  ['schedule', /^(cron|startWorkflow|zoneId|policy$)/i],
  ['workflow', /^(tasks|version|schemaVersion|inputParameters|outputParameters)$/i],
  ['calendar', /^(date|range|weekday)s?$/i],
  ['task', /^(retry|rateLimit|concurrent|backoff|owner|inputTemplate)|timeout|putKeys$/i],
  ['rules', /^(retention.?)?rules$/i],
];

export const HOW_TO_RECOGNIZE =
  'a schedule has cronExpression, a calendar has dates, ranges or weekdays, a workflow definition has tasks, a task definition has retryCount or another of its settings, and the retention rules are a list under "rules"';

export function kindOf(value: JsonObject): Kind | undefined {
  const keys = Object.keys(value);
  return KIND_KEYS.find(([, pattern]) => keys.some((key) => pattern.test(key)))?.[0];
}

/** Names a resource for people. No two resources have the same label. */
export function labelOf(kind: Kind, { name, version = 1 }: JsonObject): string {
  if (kind === 'rules') return 'retention rules';
  return kind === 'workflow' ? `workflow ${name} (version ${version})` : `${kind} ${name}`;
}

export function ofKind<Of extends Kind>(resources: readonly Resource[], kind: Of): ResourceOf<Of>[] {
  return resources.filter((resource): resource is ResourceOf<Of> => resource.kind === kind);
}
