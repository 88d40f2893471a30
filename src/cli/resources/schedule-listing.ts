/** Lists every schedule of a Downbeat or a Conductor, page by page. A schedule that exists throughout is listed once. */

import { stringifyJson } from '../../common/json.js';
import { pageOf } from '../../wire/replies.js';
import { tags } from '../../wire/schedule.js';
import { type Api, type Query, understand } from '../client/api.js';
import type { Context } from '../client/connect.js';
import { inParallel } from '../client/in-parallel.js';
import { SCHEDULES, schedulePath } from '../client/routes.js';
import { serverInfo } from '../client/server-kind.js';
import { EXIT, Failure, unlessNotFound } from '../failure.js';
import { type StoredSchedule, storedSchedule } from './server-state.js';

const PAGE_SIZE = 500;
/** For small schedules on Downbeat, where counting and skipping cost more than reading a page. */
const LARGE_PAGE_SIZE = 5000;
const SMALL_PAGE_BYTES = 2 ** 20;
/** Large pages are requested early, so that the server reads them while this process works on an earlier one. */
const PAGES_AHEAD = 2;
const MOST_LISTINGS = 5;

const schedulePage = pageOf(storedSchedule);

interface Page {
  schedules: StoredSchedule[];
  totalHits: number;
}

/** `convert` gets each schedule as its page arrives. It must have no effects, because a listing may start again. */
export async function listSchedules<Item>(
  { api, terminal }: Context,
  withTags: boolean,
  convert: (stored: StoredSchedule, isDownbeat: boolean) => Item,
): Promise<Item[]> {
  const info = await serverInfo(api);
  const isDownbeat = info !== undefined;
  const query = info?.defaultZone ? { withTags, withRevision: true } : {};
  return terminal.withProgress('Reading schedules', async (advance) => {
    for (let listing = 0; listing < MOST_LISTINGS; listing++) {
      const items: Item[] = [];
      const isWhole = await pageThrough(api, query, async ({ schedules, totalHits }) => {
        if (isDownbeat && withTags) await addMissingTags(api, schedules);
        for (const stored of schedules) items.push(convert(stored, isDownbeat));
        advance(items.length, totalHits);
      });
      if (isWhole) return items;
    }
    throw new Failure(EXIT.conflict, 'schedules are being created or deleted too fast to be listed whole; try again');
  });
}

/** Pages overlap by one. Returns false if the overlap does not match: the list has shifted and may hide a schedule. */
async function pageThrough(api: Api, query: Query, take: (page: Page) => Promise<void>): Promise<boolean> {
  const requested = new Map<number, Promise<unknown>>();
  let [start, size] = [0, PAGE_SIZE];
  const request = (from: number): Promise<unknown> => {
    const reply = requested.get(from) ?? requestPage(api, { ...query, start: from, size });
    // A failure is thrown when its page is needed.
    reply.catch(() => {});
    requested.set(from, reply);
    return reply;
  };
  for (let last: string | undefined; ; ) {
    const reply = await request(start);
    requested.delete(start);
    const { totalHits, results } = understand(schedulePage, reply);
    if (last !== undefined && results[0]?.name !== last) return false;
    if (start === 0 && query.withRevision && stringifyJson(reply).length < SMALL_PAGE_BYTES) size = LARGE_PAGE_SIZE;
    const isLast = start + results.length >= totalHits;
    if (!isLast && results.length < 2) return false;
    start += results.length - 1;
    for (let ahead = 0; size === LARGE_PAGE_SIZE && ahead < PAGES_AHEAD; ahead++) {
      const from = start + ahead * (size - 1);
      if (from + 1 < totalHits) request(from);
    }
    await take({ schedules: last === undefined ? results : results.slice(1), totalHits });
    if (isLast) return true;
    last = results.at(-1)?.name;
  }
}

async function requestPage(api: Api, query: Query): Promise<unknown> {
  const reply = await api.get(`${SCHEDULES}/search`, query).catch(unlessNotFound);
  if (reply !== undefined) return reply;
  throw new Failure(EXIT.notFound, `${api.url} has no scheduler: the URL is wrong, or it is a Conductor without one`);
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
