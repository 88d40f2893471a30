/** The cleaner's view of an attached server's index. Windows go by start time: ends are searchable only from 3.32.1. */

import type { CandidatePage, Count, IndexDAO, Position, TimeWindow } from '../retention/history.js';
import type { FinishedStatus } from '../wire/retention.js';
import { FINAL_STATUSES } from '../wire/start-request.js';
import { ALL_TIME, EVERYTHING, equalIfSearchable, type Hit, INDEXING_IS_OFF, oneOf, type Search } from './search.js';
import { runsNamed } from './search-by-name.js';
import { countHits } from './search-count.js';
import { nameOf, type Workflows } from './workflows.js';

const FINISHED = { clauses: [oneOf('status', FINAL_STATUSES)] };
/** Runs are listed by their starts, so this many more are read to find those that ended last. */
const EXTRA_HITS = 200;
const SCAN_PAGE = 1000;
const MOST_SCANNED = 200_000;

const endOf = (hit: Hit): number => hit.endTime ?? hit.updateTime ?? hit.startTime;

export class WorkflowIndex implements IndexDAO {
  readonly outOfReach = [
    "Workflows that Conductor's search does not list, because their index entries were lost or expired, are not found.",
    'Index entries whose workflow is gone from the store, and payloads in external storage, cannot be removed.',
  ];
  readonly archiveGaps = [
    'The archive has only the task log lines that Conductor returns: on Elasticsearch, taskLogResultLimit for each task.',
  ];

  constructor(
    private readonly search: Search,
    private readonly workflows: Workflows,
  ) {}

  /** Lists entries of every status, because the entry of a finished workflow may still say RUNNING. */
  async searchArchivableWorkflows(window: TimeWindow, limit: number, after?: Position): Promise<CandidatePage> {
    const { hits, next } = await this.search.oldestFirst(EVERYTHING, window, limit, after);
    return { ids: hits.map((hit) => hit.workflowId), next };
  }

  async countFinished(window: TimeWindow): Promise<Count> {
    const counted = await countHits(this.search, FINISHED, window);
    if (counted.count === 0 && !(await this.search.isSwitchedOn())) throw new Error(INDEXING_IS_OFF);
    return counted;
  }

  /** A value that an index may misread is not searched for: the entries are read and compared here. */
  async *withCorrelationId(correlationId: string): AsyncIterable<string[]> {
    if (!(await this.search.isSwitchedOn())) throw new Error(INDEXING_IS_OFF);
    const filter = { clauses: equalIfSearchable('correlationId', correlationId) };
    let after: Position | undefined;
    for (let scanned = 0; scanned < MOST_SCANNED; scanned += SCAN_PAGE) {
      const { hits, next } = await this.search.oldestFirst(filter, ALL_TIME, SCAN_PAGE, after);
      yield hits.filter((hit) => hit.correlationId === correlationId).map((hit) => hit.workflowId);
      if (!next) return;
      after = next;
    }
    throw new Error(
      `Only the oldest ${MOST_SCANNED} entries of Conductor's index were compared with this correlation id`,
    );
  }

  /** Passes over the entries whose workflows are gone or run again. */
  async latestFinished(workflowName: string, statuses: readonly FinishedStatus[], count: number): Promise<string[]> {
    const [found, seen] = [[] as string[], new Set<string>()];
    const pages = runsNamed(this.search, {
      workflowName,
      clauses: [oneOf('status', statuses)],
      firstPageSize: count + EXTRA_HITS,
      mostScanned: Number.POSITIVE_INFINITY,
    });
    for await (const hits of pages) {
      for (const { workflowId } of hits.toSorted((a, b) => endOf(b) - endOf(a))) {
        if (seen.has(workflowId)) continue;
        seen.add(workflowId);
        const workflow = await this.workflows.outline(workflowId);
        if (!workflow || nameOf(workflow) !== workflowName || !statuses.some((one) => one === workflow.status))
          continue;
        if (found.push(workflowId) >= count) return found;
      }
    }
    return found;
  }
}
