/** Reads what a server has stored, as its API returns it. The server may be Downbeat or Conductor. */

import { z } from 'zod';
import { ownership, RULES_NAME } from '../../wire/ownership.js';
import { type Api, understand } from '../client/api.js';
import { CALENDARS, OWNERS, RULES, TASK_DEFINITIONS, WORKFLOW_DEFINITIONS } from '../client/routes.js';
import { serverInfo } from '../client/server-kind.js';
import type { Kind } from './kinds.js';

const storedResource = z.looseObject({ name: z.string() });
export type StoredResource = z.output<typeof storedResource>;

const revisedResource = storedResource.extend({ revision: z.number().optional(), managedBy: z.string().optional() });
export type RevisedResource = z.output<typeof revisedResource>;

/** Only what the commands reason about is checked, so that a schedule which we would refuse can still be read. */
export const storedSchedule = revisedResource.extend({
  cronExpression: z.string().optional(),
  zoneId: z.string().optional(),
  cronSchedules: z.array(z.object({ cronExpression: z.string(), zoneId: z.string().optional() })).default([]),
  scheduleStartTime: z.number().optional(),
  scheduleEndTime: z.number().optional(),
  runCatchupScheduleInstances: z.boolean().default(false),
  paused: z.boolean().default(false),
  pausedReason: z.string().optional(),
  pausedUntil: z.number().optional(),
  pausedByOwner: z.boolean().optional(),
  policy: z
    .looseObject({
      dependsOn: z.array(z.looseObject({ schedule: z.string() })).optional(),
      excludeCalendars: z.array(z.string()).optional(),
    })
    .optional(),
  tags: z.array(z.object({ key: z.string(), value: z.string(), type: z.string().optional() })).optional(),
  unreadable: z.string().optional(),
});
export type StoredSchedule = z.output<typeof storedSchedule>;

export interface ServerState {
  isDownbeat: boolean;
  /** Definitions are stored by Conductor, directly or behind an attached Downbeat. */
  usesConductor: boolean;
  /** The zone of a schedule that names none. Undefined on Conductor and on Downbeat 0.1, which have no owners either. */
  defaultZone: string | undefined;
  task: StoredResource[];
  workflow: StoredResource[];
  calendar: RevisedResource[];
  schedule: StoredSchedule[];
  /** The one list, if it was asked for. */
  rules: RevisedResource[];
  /** Who manages a definition or the rules. */
  ownerOf(kind: Kind, name: string): string | undefined;
}

/** Kinds that are not asked for are left empty. The schedules come from `listSchedules`. */
export async function readServerState(
  api: Api,
  kinds: readonly Kind[],
  schedule: StoredSchedule[],
): Promise<ServerState> {
  const info = await serverInfo(api);
  const [isDownbeat, defaultZone] = [info !== undefined, info?.defaultZone];
  const definitions = async (kind: Kind, path: string): Promise<StoredResource[]> =>
    kinds.includes(kind) ? understand(z.array(storedResource), await api.get(path)) : [];
  const calendars = isDownbeat && kinds.includes('calendar') ? await api.get(CALENDARS, { withRevision: true }) : [];
  const owned = defaultZone ? understand(z.array(ownership), await api.get(OWNERS)) : [];
  const owners = new Map(owned.map(({ kind, name, owner }) => [`${kind} ${name}`, owner]));
  return {
    isDownbeat,
    usesConductor: info?.engine !== 'built-in',
    defaultZone,
    task: await definitions('task', TASK_DEFINITIONS),
    workflow: await definitions('workflow', WORKFLOW_DEFINITIONS),
    calendar: understand(z.array(revisedResource), calendars),
    schedule,
    rules: isDownbeat && kinds.includes('rules') ? [await readRules(api)] : [],
    ownerOf: (kind, name) => owners.get(`${kind} ${name}`),
  };
}

async function readRules(api: Api): Promise<RevisedResource> {
  const { body, revision } = await api.getWithRevision(RULES);
  return { name: RULES_NAME, rules: body, revision };
}
