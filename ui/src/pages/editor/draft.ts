/** What the editor's fields hold, and how that becomes a schedule. A field that was not touched changes nothing. */

import { urlCallOf } from '../../../../src/common/url-call.js';
import { parseTypedObject, stringifyJson } from '../../api/json.js';
import type { Policy, Schedule, ScheduleRequest, Tag, Timing } from '../../api/types.js';
import { numberIn } from '../../components/number-in.js';
import { tagTexts } from '../../components/tag-links.js';
import { type Cron, cronsOf, type DateInput } from '../../schedule-words/state.js';
import { SECOND } from '../../time/format.js';
import { fromWallClock, shownZone, toWallClock, VIEWER_ZONE } from '../../time/zones.js';
import { type CallDraft, callDraftOf, startOfCall } from './url-call-draft.js';

/** `key` tells a row from its neighbours while rows come and go. */
type Row<Fields> = Fields & { key: string };

export interface Draft {
  name: string;
  description: string;
  /** Only for a new schedule. */
  startsPaused: boolean;
  tags: string[];
  crons: Row<Cron>[];
  /** As typed, on the wall clock of the first cron's zone. They stay as they are when the zone changes. */
  scheduleStartTime: string;
  scheduleEndTime: string;
  starts: 'workflow' | 'url';
  call: CallDraft;
  workflow: string;
  version: number | string;
  input: string;
  correlationId: string;
  priority: number | string;
  catchUp: boolean;
  catchUpWindow: string;
  overlap: NonNullable<Policy['overlap']>;
  daylightSaving: NonNullable<Policy['daylightSaving']>;
  jitterSeconds: number | string;
  excludeCalendars: string[];
  onExcluded: NonNullable<Policy['onExcluded']>;
  dateInputs: Row<{
    name: string;
    from: DateInput['from'];
    add: string;
    startOf: DateInput['startOf'] | '';
    format: string;
  }>[];
  pauseAfterFailures: number | string;
  maxRuns: number | string;
  timeout: string;
  concurrencyGroup: string;
  concurrencyLimit: number | string;
  succeedWithin: string;
  alertChannels: string[];
  dependsOn: Row<{ schedule: string; timeout: string }>[];
}

export const BLANK_SCHEDULE: Schedule = {
  name: '',
  cronExpression: '0 0 4 * * *',
  zoneId: VIEWER_ZONE,
  cronSchedules: [],
  startWorkflowRequest: { name: '', input: {}, taskToDomain: {}, priority: 0 },
  runCatchupScheduleInstances: false,
  paused: false,
  createTime: 0,
  updatedTime: 0,
  createdBy: '',
  updatedBy: '',
};

export const zoneOf = (crons: readonly Cron[]): string => shownZone(crons[0]?.zoneId.trim());

export function draftOf(schedule: Schedule, tags: readonly Tag[]): Draft {
  const { startWorkflowRequest: request, policy = {} } = schedule;
  const wallClock = (time = 0): string => (time ? toWallClock(time, zoneOf(cronsOf(schedule))) : '');
  const call = urlCallOf(request.workflowDef);
  return {
    name: schedule.name,
    description: schedule.description ?? '',
    startsPaused: schedule.paused,
    tags: tagTexts(tags),
    crons: cronsOf(schedule).map((cron, index) => ({ ...cron, key: String(index) })),
    scheduleStartTime: wallClock(schedule.scheduleStartTime),
    scheduleEndTime: wallClock(schedule.scheduleEndTime),
    starts: call ? 'url' : 'workflow',
    call: callDraftOf(call),
    workflow: call ? '' : request.name,
    version: request.version || '',
    input: Object.keys(request.input).length > 0 ? stringifyJson(request.input, 2) : '',
    correlationId: request.correlationId ?? '',
    priority: request.priority || '',
    catchUp: schedule.runCatchupScheduleInstances,
    catchUpWindow: String(policy.catchUpWindow ?? ''),
    overlap: policy.overlap ?? 'allow',
    daylightSaving: policy.daylightSaving ?? 'wall-clock',
    jitterSeconds: policy.jitterMaxMs === undefined ? '' : policy.jitterMaxMs / SECOND,
    excludeCalendars: policy.excludeCalendars ?? [],
    onExcluded: policy.onExcluded ?? 'skip',
    dateInputs: Object.entries(policy.inputs ?? {}).map(([name, { from, add = '', startOf, format = '' }]) => ({
      name,
      from,
      add,
      startOf: startOf ?? '',
      format,
      key: name,
    })),
    pauseAfterFailures: policy.pauseAfterFailures ?? '',
    maxRuns: policy.maxRuns ?? '',
    timeout: String(policy.timeout ?? ''),
    concurrencyGroup: policy.concurrency?.group ?? '',
    concurrencyLimit: policy.concurrency?.limit ?? '',
    succeedWithin: String(policy.succeedWithin ?? ''),
    alertChannels: policy.alertChannels ?? [],
    dependsOn: (policy.dependsOn ?? []).map(({ schedule: name, timeout = '' }, index) => ({
      schedule: name,
      timeout: String(timeout),
      key: String(index),
    })),
  };
}

/** The fields as they were when the editor opened, and as they are now. */
export interface Edit {
  before: Draft;
  after: Draft;
  isNew: boolean;
}

/** `change` if the field was touched, and otherwise nothing. */
function ifTouched<Change>({ before, after }: Edit, field: keyof Draft, change: Change): Change | undefined {
  return JSON.stringify(before[field]) === JSON.stringify(after[field]) ? undefined : change;
}

function unlessEmpty<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}

function editedPolicy(stored: Policy | undefined, edit: Edit): Policy | undefined {
  const { after } = edit;
  const jitter = numberIn(after.jitterSeconds);
  const dependsOn = after.dependsOn.map(({ schedule, timeout }) => ({ schedule, timeout: timeout || undefined }));
  const inputs = after.dateInputs
    .filter(({ name }) => name.trim() !== '')
    .map(({ name, from, add, startOf, format }): [string, DateInput] => [
      name.trim(),
      { from, add: add.trim() || undefined, startOf: startOf || undefined, format: format.trim() || undefined },
    ]);
  const [group, limit] = [after.concurrencyGroup.trim(), numberIn(after.concurrencyLimit)];
  // A limit without a group is sent too, so that the server refuses it at the group's field.
  const concurrency = group || limit !== undefined ? { group, limit: limit ?? 1 } : undefined;
  const changes: Policy = {
    ...ifTouched(edit, 'onExcluded', { onExcluded: after.onExcluded === 'skip' ? undefined : after.onExcluded }),
    ...ifTouched(edit, 'dateInputs', { inputs: inputs.length > 0 ? Object.fromEntries(inputs) : undefined }),
    ...ifTouched(edit, 'overlap', { overlap: after.overlap === 'allow' ? undefined : after.overlap }),
    ...ifTouched(edit, 'catchUpWindow', { catchUpWindow: after.catchUpWindow || undefined }),
    ...ifTouched(edit, 'daylightSaving', {
      daylightSaving: after.daylightSaving === 'once' ? after.daylightSaving : undefined,
    }),
    ...ifTouched(edit, 'jitterSeconds', { jitterMaxMs: jitter && Math.round(jitter * SECOND) }),
    ...ifTouched(edit, 'excludeCalendars', { excludeCalendars: unlessEmpty(after.excludeCalendars) }),
    ...ifTouched(edit, 'pauseAfterFailures', { pauseAfterFailures: numberIn(after.pauseAfterFailures) }),
    ...ifTouched(edit, 'maxRuns', { maxRuns: numberIn(after.maxRuns) }),
    ...ifTouched(edit, 'timeout', { timeout: after.timeout || undefined }),
    ...ifTouched(edit, 'concurrencyGroup', { concurrency }),
    ...ifTouched(edit, 'concurrencyLimit', { concurrency }),
    ...ifTouched(edit, 'succeedWithin', { succeedWithin: after.succeedWithin || undefined }),
    ...ifTouched(edit, 'alertChannels', { alertChannels: unlessEmpty(after.alertChannels) }),
    ...ifTouched(edit, 'dependsOn', { dependsOn: unlessEmpty(dependsOn) }),
  };
  return Object.keys(changes).length > 0 ? { ...stored, ...changes } : stored;
}

function cronFields(rows: Draft['crons']): Pick<Timing, 'cronExpression' | 'zoneId' | 'cronSchedules'> {
  const crons = rows.map(({ cronExpression, zoneId }) => ({
    cronExpression: cronExpression.trim(),
    zoneId: zoneId.trim(),
  }));
  if (crons.length === 1) return { ...crons[0], cronSchedules: [] };
  return { cronExpression: undefined, zoneId: crons[0]?.zoneId, cronSchedules: crons };
}

function editedBound(
  stored: Schedule,
  { before, after }: Edit,
  field: 'scheduleStartTime' | 'scheduleEndTime',
): number | undefined {
  const zone = zoneOf(after.crons);
  const isAsItWas = before[field] === after[field] && (after[field] === '' || zone === zoneOf(before.crons));
  return isAsItWas ? stored[field] : fromWallClock(after[field], zone);
}

/** All that decides when it runs. */
export function editedTiming(stored: Schedule, edit: Edit): Timing & { policy?: Policy } {
  const { cronExpression, zoneId, cronSchedules } = stored;
  return {
    ...{ cronExpression, zoneId, cronSchedules },
    ...ifTouched(edit, 'crons', cronFields(edit.after.crons)),
    scheduleStartTime: editedBound(stored, edit, 'scheduleStartTime'),
    scheduleEndTime: editedBound(stored, edit, 'scheduleEndTime'),
    policy: editedPolicy(stored.policy, edit),
  };
}

function editedTarget(edit: Edit): Partial<ScheduleRequest['startWorkflowRequest']> | undefined {
  const { before, after } = edit;
  const [name, version] = [after.workflow, numberIn(after.version)];
  if (after.starts === 'url') {
    const start = startOfCall(after.call);
    return before.starts === 'url' ? ifTouched(edit, 'call', start) : start;
  }
  if (before.starts === 'url') return { name, version, workflowDef: undefined };
  return { ...ifTouched(edit, 'workflow', { name }), ...ifTouched(edit, 'version', { version }) };
}

export const nameOf = ({ after, isNew }: Edit): string => (isNew ? after.name.trim() : after.name);

/** For an existing schedule it says nothing of a pause, so the server keeps whichever there is. */
export function editedSchedule(stored: Schedule, edit: Edit): ScheduleRequest {
  const { after } = edit;
  return {
    name: nameOf(edit),
    ...(edit.isNew && after.startsPaused && { paused: true }),
    description: stored.description,
    runCatchupScheduleInstances: stored.runCatchupScheduleInstances,
    ...ifTouched(edit, 'description', { description: after.description || undefined }),
    ...ifTouched(edit, 'catchUp', { runCatchupScheduleInstances: after.catchUp }),
    ...editedTiming(stored, edit),
    startWorkflowRequest: {
      ...stored.startWorkflowRequest,
      ...editedTarget(edit),
      ...ifTouched(edit, 'input', { input: parseTypedObject(after.input) }),
      ...ifTouched(edit, 'correlationId', { correlationId: after.correlationId.trim() || undefined }),
      ...ifTouched(edit, 'priority', { priority: numberIn(after.priority) ?? 0 }),
    },
  };
}
