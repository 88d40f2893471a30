/** The cleaner's view of an attached server's index. Windows go by start time: ends are searchable only from 3.32.1. */

import { SECOND } from '../common/clock.js';
import type { CandidatePage, IndexDAO, Position, TimeWindow } from '../retention/history.js';
import type { FinishedStatus } from '../wire/retention.js';
import { FINAL_STATUSES } from '../wire/start-request.js';
import { equalIfSearchable, type Hit, type Search, startedIn, statusIn } from './search.js';
import { nameOf, type Workflows } from './workflows.js';

const FINISHED = statusIn(FINAL_STATUSES);
/** Elasticsearch pages no further. */
const DEEPEST_HIT = 10_000;
const PAGE = 500;
/** A workflow's last update is stamped a moment before its end. */
const UPDATE_BEFORE_END = SECOND;

export class WorkflowIndex implements IndexDAO {
  readonly outOfReach = [
    "Workflows that Conductor's search does not list (indexing off, or entries lost or expired) are not found.",
    'Index entries whose workflow is gone from the store, and payloads in external storage, cannot be removed.',
  ];

  constructor(
    private readonly search: Search,
    private readonly workflows: Workflows,
  ) {}

  async searchArchivableWorkflows(window: TimeWindow, limit: number, after?: Position): Promise<CandidatePage> {
    const { hits, next } = await this.search.oldestFirst([FINISHED], window, limit, after);
    return { ids: hits.map((hit) => hit.workflowId), next };
  }

  countFinished(window: TimeWindow): Promise<number> {
    return this.search.count([FINISHED, ...startedIn(window)]);
  }

  /** Walks back by last update, until no further workflow can have ended later than those confirmed. */
  async latestFinished(workflowName: string, statuses: readonly FinishedStatus[], count: number): Promise<string[]> {
    if (count === 0) return [];
    const confirmed: { id: string; endTime: number }[] = [];
    const earliestKept = (): number => confirmed[count - 1]?.endTime ?? Number.NEGATIVE_INFINITY;
    for await (const hit of this.lastUpdatedFirst(workflowName, statuses)) {
      if (hit.updateTime && hit.updateTime + UPDATE_BEFORE_END < earliestKept()) break;
      if (hit.workflowType !== workflowName || confirmed.some(({ id }) => id === hit.workflowId)) continue;
      const workflow = await this.workflows.outline(hit.workflowId);
      if (!workflow || nameOf(workflow) !== workflowName || !statuses.some((one) => one === workflow.status)) continue;
      confirmed.push({ id: hit.workflowId, endTime: workflow.endTime ?? 0 });
      confirmed.sort((a, b) => b.endTime - a.endTime);
    }
    return confirmed.filter(({ endTime }) => endTime >= earliestKept()).map(({ id }) => id);
  }

  private async *lastUpdatedFirst(workflowName: string, statuses: readonly FinishedStatus[]): AsyncIterable<Hit> {
    const clauses = [statusIn(statuses), ...equalIfSearchable('workflowType', workflowName)];
    for (let start = 0; start < DEEPEST_HIT; start += PAGE) {
      const { results } = await this.search.page(clauses, 'updateTime:DESC', PAGE, start);
      yield* results;
      if (results.length < PAGE) return;
    }
    throw new Error(
      `The latest runs of ${workflowName} are not among the first ${DEEPEST_HIT} hits of Conductor's search`,
    );
  }
}
