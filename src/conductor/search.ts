/** Conductor's workflow search, asked only in the ways that every version and index reads rightly. */

import { z } from 'zod';
import type { Position, TimeWindow } from '../retention/history.js';
import { LATEST_INSTANT } from '../wire/fields.js';
import { bodyOf, type ConductorClient } from './client.js';
import { isSuccess } from './replies.js';

const time = z.union([z.number(), z.string().transform(Date.parse)]).pipe(z.number());

const hit = z.object({
  workflowId: z.string(),
  workflowType: z.string(),
  correlationId: z.string().nullish(),
  startTime: time,
  updateTime: time.nullish(),
  /** Java's rendering of a map, or JSON, depending on the server's settings. */
  input: z.string().nullish().catch(undefined),
});
export type Hit = z.output<typeof hit>;

const hitPage = z.object({ totalHits: z.number(), results: z.array(hit) });

const LARGEST_PAGE = 5000;
/** Room for the hits that share their millisecond with either end of a page. */
const TIES = 20;

/** Conductor's parsers have no escapes: they drop quotes and brackets, split at commas and read `*` as a wildcard. */
export function isSearchable(value: string): boolean {
  return /^[\p{L}\p{N}_.:@-]+( [\p{L}\p{N}_.:@-]+)*$/u.test(value) && !/ (and|or) /i.test(value);
}

/** No clause at all for a value that would be misread, so the caller compares the hits itself. */
export function equalIfSearchable(field: 'workflowType' | 'correlationId', value: string): string[] {
  return isSearchable(value) ? [`${field}="${value}"`] : [];
}

export const statusIn = (statuses: readonly string[]): string => `status IN (${statuses.join(',')})`;

export function startedIn({ from, before }: TimeWindow): string[] {
  return [
    ...(from > 0 ? [`startTime>${Math.min(Math.ceil(from), LATEST_INSTANT) - 1}`] : []),
    ...(before < LATEST_INSTANT ? [`startTime<${Math.max(Math.ceil(before), 0)}`] : []),
  ];
}

const positionOf = ({ startTime, workflowId }: Hit): Position => ({ time: startTime, id: workflowId });
const compare = (a: Position, b: Position): number => a.time - b.time || Number(a.id > b.id) - Number(a.id < b.id);

export class Search {
  constructor(private readonly client: ConductorClient) {}

  async page(clauses: readonly string[], sort: string, size: number, start = 0): Promise<z.output<typeof hitPage>> {
    const query = { query: clauses.join(' AND '), freeText: '*', sort, start, size };
    return bodyOf(await this.client.ask({ operation: 'search', path: '/workflow/search', query }), hitPage);
  }

  async count(clauses: readonly string[]): Promise<number> {
    return (await this.page(clauses, 'startTime:ASC', 1)).totalHits;
  }

  /** An index that is switched off answers every query with an empty list, where a real one refuses nonsense. */
  async isSwitchedOn(): Promise<boolean> {
    if ((await this.count([])) > 0) return true;
    const query = { query: '(', size: 1 };
    return !isSuccess(await this.client.ask({ operation: 'search', path: '/workflow/search', query }));
  }

  /**
   * Up to `limit` hits after `after`, by start time and then id. The server orders by time alone, so the last
   * millisecond of a full page may be incomplete, and is left to the next.
   */
  async oldestFirst(
    clauses: readonly string[],
    window: TimeWindow,
    limit: number,
    after?: Position,
  ): Promise<{ hits: Hit[]; next?: Position }> {
    const from = Math.max(window.from, after?.time ?? 0);
    const query = [...clauses, ...startedIn({ from, before: window.before })];
    for (let size = Math.min(limit + TIES, LARGEST_PAGE); ; size = Math.min(size * 4, LARGEST_PAGE)) {
      const { results, totalHits } = await this.page(query, 'startTime:ASC', size);
      const isCut = results.length >= size || (results.length > 0 && totalHits > results.length);
      const before = isCut ? Math.max(...results.map((one) => one.startTime)) : window.before;
      const whole = results
        .filter((one) => one.startTime >= from && one.startTime < Math.min(before, window.before))
        .filter((one) => !after || compare(positionOf(one), after) > 0)
        .sort((a, b) => compare(positionOf(a), positionOf(b)));
      const hits = whole.slice(0, limit);
      const last = hits.at(-1);
      if (!isCut && whole.length <= limit) return { hits };
      if (last) return { hits, next: positionOf(last) };
      if (size === LARGEST_PAGE) throw new Error("Conductor's search does not page by start time");
    }
  }
}
