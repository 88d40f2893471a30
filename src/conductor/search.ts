/**
 * Conductor's workflow search, asked only in the ways that every version and index reads correctly. A hit is a
 * suggestion, and an empty or short result proves nothing.
 */

import { z } from 'zod';
import { Unavailable } from '../common/errors.js';
import type { Position, TimeWindow } from '../retention/history.js';
import { LATEST_INSTANT } from '../wire/fields.js';
import { bodyOf, type ConductorClient, NoRoute } from './client.js';
import { complaintOf, describe, isSuccess } from './replies.js';

const time = z.union([z.number(), z.string().transform(Date.parse)]).pipe(z.number());

const hit = z.object({
  workflowId: z.string(),
  workflowType: z.string(),
  status: z.string().nullish().catch(undefined),
  correlationId: z.string().nullish(),
  startTime: time,
  updateTime: time.nullish().catch(undefined),
  endTime: time.nullish().catch(undefined),
  /** Java's rendering of a map, or JSON, depending on the server's settings. */
  input: z.string().nullish().catch(undefined),
});
export type Hit = z.output<typeof hit>;

const hitPage = z.object({ totalHits: z.number(), results: z.array(hit) });
type HitPage = z.output<typeof hitPage>;

const taskPage = z.object({ results: z.array(z.object({ taskId: z.string() })) });

export interface Filter {
  clauses: readonly string[];
  freeText?: string;
}

export interface PageRequest {
  size: number;
  order?: 'ASC' | 'DESC';
  start?: number;
}

/** Conductor itself answered that the search failed: its index is down, or cannot read the query. */
export class SearchFailed extends Error {}

export const INDEXING_IS_OFF =
  "Conductor's search lists nothing, because its indexing is off. Set conductor.indexing.enabled=true in Conductor";

export const ALL_TIME: TimeWindow = { from: 0, before: Number.POSITIVE_INFINITY };
export const EVERYTHING: Filter = { clauses: [] };

const LARGEST_PAGE = 5000;
/** Room for the hits that share their millisecond with either end of a page. */
const TIES = 20;

/**
 * Whether every query parser reads this value as it is. They have no escapes: they drop quotes and brackets, split at
 * commas and read `*` as a wildcard. Those of Elasticsearch and OpenSearch also garble whatever is not ASCII.
 */
export const isSearchable = (value: string): boolean => /^[\w.:@-]+$/.test(value);

/** Whether the value leaves a query well-formed, though some indexes will not find it. */
export function isQuotable(value: string): boolean {
  return /^[\p{L}\p{M}\p{N}_.:@-]+( [\p{L}\p{M}\p{N}_.:@-]+)*$/u.test(value) && !/ (and|or) /i.test(value);
}

/** No clause at all for a value that could be misread, so the caller compares the hits itself. */
export function equalIfSearchable(field: 'workflowType' | 'correlationId', value: string): string[] {
  return isSearchable(value) ? [`${field}="${value}"`] : [];
}

export const oneOf = (field: string, values: readonly string[]): string => `${field} IN (${values.join(',')})`;

/** There is always a lower bound, because Orkes limits a search without one to the last 72 hours. */
function startedIn({ from, before }: TimeWindow): string[] {
  return [
    `startTime>${Math.max(Math.min(Math.ceil(from), LATEST_INSTANT) - 1, 0)}`,
    ...(before < LATEST_INSTANT ? [`startTime<${Math.max(Math.ceil(before), 0)}`] : []),
  ];
}

const positionOf = ({ startTime, workflowId }: Hit): Position => ({ time: startTime, id: workflowId });
const compare = (a: Position, b: Position): number => a.time - b.time || Number(a.id > b.id) - Number(a.id < b.id);

export function isInOrder(hits: readonly Hit[], order: 'ASC' | 'DESC'): boolean {
  const sign = order === 'ASC' ? 1 : -1;
  return hits.every(({ startTime }, place) => sign * (startTime - (hits[place - 1]?.startTime ?? startTime)) >= 0);
}

/** Some versions invent `totalHits`, so a full page counts as cut off whatever that says. */
const isCut = ({ results, totalHits }: HitPage, size: number): boolean =>
  results.length >= size || (results.length > 0 && totalHits > results.length);

export class Search {
  /** Only a restart of Conductor can switch its indexing off. */
  private seenOnAt: number | undefined;

  constructor(private readonly client: ConductorClient) {}

  async page(filter: Filter, window: TimeWindow, { size, order = 'ASC', start = 0 }: PageRequest): Promise<HitPage> {
    const { clauses, freeText = '*' } = filter;
    const conditions = [...clauses, ...startedIn(window)].join(' AND ');
    const query = { query: conditions, freeText, sort: `startTime:${order}`, start, size };
    const reply = await this.client.ask({ operation: 'search', path: '/workflow/search', query });
    if (reply.status === 500 && complaintOf(reply) !== undefined) throw new SearchFailed(describe(reply));
    // With indexing off, some versions answer with no body at all.
    return isSuccess(reply) && reply.text === '' ? { totalHits: 0, results: [] } : bodyOf(reply, hitPage);
  }

  /** Those of the ids that the workflow index lists. */
  async listedWorkflows(workflowIds: readonly string[], freeText?: string): Promise<string[]> {
    const filter = { clauses: [oneOf('workflowId', workflowIds)], freeText };
    const { results } = await this.page(filter, ALL_TIME, { size: workflowIds.length });
    return results.map(({ workflowId }) => workflowId).filter((id) => workflowIds.includes(id));
  }

  /** Those of the ids that the task index lists. A task that never started has no start time to be bounded by. */
  async listedTasks(taskIds: readonly string[]): Promise<string[]> {
    const query = { query: oneOf('taskId', taskIds), freeText: '*', size: taskIds.length };
    const reply = await this.client.ask({ operation: 'search', path: '/tasks/search', query });
    const { results } = bodyOf(reply, taskPage);
    return results.map(({ taskId }) => taskId).filter((id) => taskIds.includes(id));
  }

  /** An index that is switched off answers every query with an empty list, where a real one refuses nonsense. */
  async isSwitchedOn(): Promise<boolean> {
    const { availability, clock } = this.client.server;
    if (this.seenOnAt !== undefined && !availability.wasAwaySince(this.seenOnAt)) return true;
    const nonsense = { operation: 'search', path: '/workflow/search', query: { query: '(', size: 1 } } as const;
    const { results } = await this.page(EVERYTHING, ALL_TIME, { size: 1 });
    const isOn = results.length > 0 || !isSuccess(await this.client.ask(nonsense));
    if (isOn) this.seenOnAt = clock.now();
    return isOn;
  }

  /**
   * Up to `limit` hits after `after`, by start time and then id. The server orders by time alone, so the last
   * millisecond of a full page may be incomplete, and is left to the next.
   */
  async oldestFirst(
    filter: Filter,
    window: TimeWindow,
    limit: number,
    after?: Position,
  ): Promise<{ hits: Hit[]; next?: Position }> {
    const from = Math.max(window.from, after?.time ?? 0);
    for (let size = Math.min(limit + TIES, LARGEST_PAGE); ; size = Math.min(size * 4, LARGEST_PAGE)) {
      const page = await this.page(filter, { from, before: window.before }, { size });
      const hasMore = isCut(page, size);
      if (hasMore && !isInOrder(page.results, 'ASC')) throw new Error("Conductor's search does not sort by start time");
      const before = hasMore ? Math.max(...page.results.map((one) => one.startTime)) : window.before;
      const whole = page.results
        .filter((one) => one.startTime >= from && one.startTime < Math.min(before, window.before))
        .filter((one) => !after || compare(positionOf(one), after) > 0)
        .sort((a, b) => compare(positionOf(a), positionOf(b)));
      const hits = whole.slice(0, limit);
      const last = hits.at(-1);
      if (!hasMore && whole.length <= limit) return { hits };
      if (last) return { hits, next: positionOf(last) };
      if (size === LARGEST_PAGE) throw new Error("Conductor's search does not page by start time");
    }
  }

  /** Pages of hits, latest start first. Hits at the edge of a page may come twice. */
  async *newestFirst(filter: Filter, firstSize: number): AsyncIterable<Hit[]> {
    let before = ALL_TIME.before;
    for (let size = Math.min(firstSize, LARGEST_PAGE); ; size = Math.min(size * 4, LARGEST_PAGE)) {
      const page = await this.page(filter, { from: 0, before }, { size, order: 'DESC' });
      yield page.results;
      const earliest = Math.min(...page.results.map((one) => one.startTime));
      if (!isCut(page, size) || earliest >= before) return;
      before = Math.min(earliest + 1, before - 1);
    }
  }
}

/** For `catch`: a question that this server cannot answer gives undefined, and an outage is thrown on. */
export function unlessUnsupported(error: unknown): undefined {
  if (error instanceof Unavailable && !(error instanceof NoRoute)) throw error;
  return undefined;
}
