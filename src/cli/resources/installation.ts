/** Reads what a server holds, as its API gives it. The server may be Downbeat or Conductor. */

import { z } from 'zod';
import { pageOf } from '../../wire/replies.js';
import { type Tag, tags } from '../../wire/schedule.js';
import { type Api, understand } from '../client/api.js';
import type { Context } from '../client/connect.js';
import { inParallel } from '../client/in-parallel.js';
import { CALENDARS, SCHEDULES, schedulePath, TASK_DEFINITIONS, WORKFLOW_DEFINITIONS } from '../client/routes.js';
import { isDownbeat } from '../client/server-kind.js';
import { EXIT, Failure, unlessNotFound } from '../failure.js';
import type { Kind } from './kinds.js';

const PAGE_SIZE = 500;
const MOST_LISTINGS = 5;

const held = z.looseObject({ name: z.string() });
export type Held = z.output<typeof held>;

/** Only what the commands reason about is checked, so that a schedule which we would refuse can still be read. */
const heldSchedule = held.extend({
  cronExpression: z.string().optional(),
  zoneId: z.string().optional(),
  cronSchedules: z.array(z.object({ cronExpression: z.string(), zoneId: z.string().optional() })).default([]),
  scheduleStartTime: z.number().optional(),
  scheduleEndTime: z.number().optional(),
  runCatchupScheduleInstances: z.boolean().default(false),
  paused: z.boolean().default(false),
  pausedReason: z.string().optional(),
  pausedUntil: z.number().optional(),
  policy: z.looseObject({ dependsOn: z.array(z.looseObject({ schedule: z.string() })).optional() }).optional(),
  unreadable: z.string().optional(),
});
export type HeldSchedule = z.output<typeof heldSchedule> & { tags?: Tag[] };

export interface Installation {
  isDownbeat: boolean;
  task: Held[];
  workflow: Held[];
  calendar: Held[];
  schedule: HeldSchedule[];
}

/** Kinds that are not asked for are left empty, and tags are read for the schedules that `wantsTags` picks. */
export async function readInstallation(
  context: Context,
  kinds: readonly Kind[],
  wantsTags: (name: string) => boolean,
): Promise<Installation> {
  const { api } = context;
  const downbeat = await isDownbeat(api);
  const list = async (kind: Kind, path: string): Promise<Held[]> =>
    kinds.includes(kind) ? understand(z.array(held), await api.get(path)) : [];
  const schedule = kinds.includes('schedule') ? await readSchedules(api) : [];
  if (downbeat)
    await addTags(
      context,
      schedule.filter(({ name, unreadable }) => !unreadable && wantsTags(name)),
    );
  return {
    isDownbeat: downbeat,
    task: await list('task', TASK_DEFINITIONS),
    workflow: await list('workflow', WORKFLOW_DEFINITIONS),
    calendar: downbeat ? await list('calendar', CALENDARS) : [],
    schedule,
  };
}

async function readSchedules(api: Api): Promise<HeldSchedule[]> {
  for (let listing = 0; listing < MOST_LISTINGS; listing++) {
    const schedules = await pageThrough(api);
    if (schedules) return schedules;
  }
  throw new Failure(EXIT.conflict, 'schedules are being created or deleted too fast to be listed whole; try again');
}

/** Pages overlap by one. Where the overlap does not match, the list has shifted and may hide a schedule: undefined. */
async function pageThrough(api: Api): Promise<HeldSchedule[] | undefined> {
  const all: HeldSchedule[] = [];
  for (;;) {
    const last = all.pop();
    const reply = await api.get(`${SCHEDULES}/search`, { start: all.length, size: PAGE_SIZE }).catch(unlessNotFound);
    if (reply === undefined) {
      throw new Failure(
        EXIT.notFound,
        `${api.url} has no scheduler: the URL is wrong, or it is a Conductor without one`,
      );
    }
    const { totalHits, results } = understand(pageOf(heldSchedule), reply);
    if (last && results[0]?.name !== last.name) return undefined;
    all.push(...results);
    if (all.length >= totalHits) return all;
    if (results.length < 2) return undefined;
  }
}

function addTags({ api, terminal }: Context, schedules: readonly HeldSchedule[]): Promise<void> {
  let done = 0;
  return terminal.withProgress('Reading tags', (advance) =>
    inParallel(schedules, async (schedule) => {
      const reply = await api.get(`${schedulePath(schedule.name)}/tags`).catch(unlessNotFound);
      schedule.tags = understand(tags, reply ?? []);
      advance(++done, schedules.length);
    }),
  );
}
