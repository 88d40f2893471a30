/** Reads what a server has stored, as its API returns it. The server may be Downbeat or Conductor. */

import { z } from 'zod';
import { stringifyJson } from '../../common/json.js';
import { ownership, RULES_NAME } from '../../wire/ownership.js';
import { pageOf } from '../../wire/replies.js';
import { tags } from '../../wire/schedule.js';
import { type Api, type Query, understand } from '../client/api.js';
import type { Context } from '../client/connect.js';
import { inParallel } from '../client/in-parallel.js';
import {
  CALENDARS,
  OWNERS,
  RULES,
  SCHEDULES,
  schedulePath,
  TASK_DEFINITIONS,
  WORKFLOW_DEFINITIONS,
} from '../client/routes.js';
import { serverInfo } from '../client/server-kind.js';
import { EXIT, Failure, unlessNotFound } from '../failure.js';
import type { Advance } from '../terminal/terminal.js';
import type { Kind } from './kinds.js';

const PAGE_SIZE = 500;
/** For small schedules on Downbeat, where counting and skipping cost more than reading a page. */
const LARGE_PAGE_SIZE = 5000;
const SMALL_PAGE_BYTES = 2 ** 20;
const MOST_LISTINGS = 5;

const storedResource = z.looseObject({ name: z.string() });
export type StoredResource = z.output<typeof storedResource>;

const revisedResource = storedResource.extend({ revision: z.number().optional(), managedBy: z.string().optional() });
export type RevisedResource = z.output<typeof revisedResource>;

/** Only what the commands reason about is checked, so that a schedule which we would refuse can still be read. */
const storedSchedule = revisedResource.extend({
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
const schedulePage = pageOf(storedSchedule);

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

/** Kinds that are not asked for are left empty. */
export async function readServerState(
  context: Context,
  kinds: readonly Kind[],
  withTags: boolean,
): Promise<ServerState> {
  const { api, terminal } = context;
  const info = await serverInfo(api);
  const [isDownbeat, defaultZone] = [info !== undefined, info?.defaultZone];
  const query = defaultZone ? { withTags, withRevision: true } : {};
  const schedule = kinds.includes('schedule')
    ? await terminal.withProgress('Reading schedules', (advance) => readSchedules(api, query, advance))
    : [];
  if (isDownbeat && withTags) await addMissingTags(api, schedule);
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

async function readSchedules(api: Api, query: Query, advance: Advance): Promise<StoredSchedule[]> {
  for (let listing = 0; listing < MOST_LISTINGS; listing++) {
    const schedules = await pageThrough(api, query, advance);
    if (schedules) return schedules;
  }
  throw new Failure(EXIT.conflict, 'schedules are being created or deleted too fast to be listed whole; try again');
}

/** Pages overlap by one. Returns undefined if the overlap does not match: the list has shifted and may hide a schedule. */
async function pageThrough(api: Api, query: Query, advance: Advance): Promise<StoredSchedule[] | undefined> {
  const all: StoredSchedule[] = [];
  for (let size = PAGE_SIZE; ; ) {
    const last = all.pop();
    const page = { ...query, start: all.length, size };
    const reply = await api.get(`${SCHEDULES}/search`, page).catch(unlessNotFound);
    if (reply === undefined) {
      throw new Failure(
        EXIT.notFound,
        `${api.url} has no scheduler: the URL is wrong, or it is a Conductor without one`,
      );
    }
    const { totalHits, results } = understand(schedulePage, reply);
    if (last && results[0]?.name !== last.name) return undefined;
    if (!last && query.withRevision && stringifyJson(reply).length < SMALL_PAGE_BYTES) size = LARGE_PAGE_SIZE;
    all.push(...results);
    advance(all.length, totalHits);
    if (all.length >= totalHits) return all;
    if (results.length < 2) return undefined;
  }
}

/** Downbeat 0.1 does not list tags with the schedules. */
function addMissingTags(api: Api, schedules: readonly StoredSchedule[]): Promise<void> {
  return inParallel(
    schedules.filter((schedule) => !schedule.tags && !schedule.unreadable),
    async (schedule) => {
      const reply = await api.get(`${schedulePath(schedule.name)}/tags`).catch(unlessNotFound);
      schedule.tags = understand(tags, reply ?? []);
    },
  );
}
