/** Looks for the workflow that a start may have created, by both of the routes that can show it. */

import { z } from 'zod';
import type { Position } from '../retention/history.js';
import { bodyOf, type ConductorClient } from './client.js';
import {
  ALL_TIME,
  equalIfSearchable,
  type Filter,
  type Hit,
  isQuotable,
  isSearchable,
  type Search,
  SearchFailed,
  unlessUnsupported,
} from './search.js';
import {
  hasMarks,
  hasUniqueCorrelationId,
  hidesInput,
  mayHaveMarks,
  resembles,
  type StartMarks,
} from './start-marks.js';
import { type WorkflowOutline, type Workflows, workflowOutline } from './workflows.js';

export const ROUTES = ['search', 'correlated'] as const;
export type Route = (typeof ROUTES)[number];

export interface LookUpResult {
  workflowId?: string;
  /** The routes that gave a complete answer without the workflow. */
  emptyRoutes: Route[];
  /** Something that was seen and may be the workflow, but cannot be read to tell. */
  unreadable?: string;
  indexFailure?: SearchFailed;
}

/** What one route shows, oldest first, since a run may start another like itself. */
interface Answer {
  workflows: WorkflowOutline[];
  unreadable?: string;
}

const HIDDEN = 'a workflow that may be its own keeps its input in external storage';
const VANISHED = "Conductor's search lists its workflow, but the store no longer has it";

const PAGE = 500;
const MOST_PAGES = 40;
/** The correlated route has no paging: it returns every run whole, or an arbitrary thousand. */
const MOST_CORRELATED = 200;

const correlatedReply = z.record(z.string(), z.array(workflowOutline));

const filterFor = ({ workflowName, correlationId }: StartMarks): Filter => ({
  clauses: [...equalIfSearchable('correlationId', correlationId), ...equalIfSearchable('workflowType', workflowName)],
});

export class LookUp {
  constructor(
    private readonly client: ConductorClient,
    private readonly search: Search,
    private readonly workflows: Workflows,
  ) {}

  /**
   * Throws `Unavailable` when a route does not answer, unless the other shows the workflow. A route that the server
   * cannot serve is merely not an empty one.
   */
  async find(marks: StartMarks): Promise<LookUpResult> {
    const result: LookUpResult = { emptyRoutes: [] };
    const faults: unknown[] = [];
    for (const route of ROUTES) {
      const asking = route === 'search' ? this.searched(marks) : this.correlated(marks);
      const answer = await asking
        .catch((error: unknown) => {
          if (error instanceof SearchFailed) result.indexFailure = error;
          return unlessUnsupported(error);
        })
        .catch((error: unknown) => {
          if (this.client.server.availability.obstacle() !== undefined) throw error;
          faults.push(error);
        });
      if (!answer) continue;
      const workflowId = answer.workflows.find((workflow) => hasMarks(workflow, marks))?.workflowId;
      if (workflowId) return { ...result, workflowId };
      result.emptyRoutes.push(route);
      result.unreadable ??= answer.workflows.some((one) => this.mayHide(one, marks)) ? HIDDEN : answer.unreadable;
    }
    if (faults.length > 0) throw faults[0];
    return result;
  }

  /** Whether the request that `find` would send for these marks lists this workflow. */
  async shows(route: Route, marks: StartMarks, workflowId: string): Promise<boolean> {
    const isIt = (one: { workflowId: string }): boolean => one.workflowId === workflowId;
    if (route === 'correlated') {
      return (await this.correlated(marks).catch(unlessUnsupported))?.workflows.some(isIt) ?? false;
    }
    for await (const { hits } of this.pagesFor(marks)) if (hits.some(isIt)) return true;
    return false;
  }

  private mayHide(workflow: WorkflowOutline, marks: StartMarks): boolean {
    const { from } = this.client.server.availability.serverTimesAround(marks.sentAt);
    return hidesInput(workflow) && resembles(workflow, marks) && (workflow.startTime ?? 0) > from;
  }

  private async *pagesFor(marks: StartMarks): AsyncIterable<{ hits: Hit[]; next?: Position }> {
    const { from } = this.client.server.availability.serverTimesAround(marks.sentAt);
    const window = hasUniqueCorrelationId(marks) ? ALL_TIME : { ...ALL_TIME, from };
    let after: Position | undefined;
    for (let count = 0; count === 0 || (after && count < MOST_PAGES); count++) {
      const page = await this.search.oldestFirst(filterFor(marks), window, PAGE, after);
      yield page;
      after = page.next;
    }
  }

  /** Undefined when there are too many hits to read. */
  private async searched(marks: StartMarks): Promise<Answer | undefined> {
    const answer: Answer = { workflows: [] };
    for await (const { hits, next } of this.pagesFor(marks)) {
      for (const hit of hits.filter((one) => mayHaveMarks(one, marks))) {
        const workflow = await this.workflows.outline(hit.workflowId);
        if (workflow && hasMarks(workflow, marks)) return { workflows: [workflow] };
        if (workflow && hidesInput(workflow)) answer.workflows.push(workflow);
        const isSurelyIt = hasUniqueCorrelationId(marks) || hit.input?.includes(marks.executionId);
        if (!workflow && isSurelyIt) answer.unreadable = VANISHED;
      }
      if (!next) return answer;
    }
    return undefined;
  }

  /** On Redis and Cassandra, Conductor builds an index query from the two values, so they must fit in one. */
  private async correlated(marks: StartMarks): Promise<Answer | undefined> {
    const { workflowName, correlationId } = marks;
    if (!isQuotable(workflowName) || !isSearchable(correlationId)) return undefined;
    if (!hasUniqueCorrelationId(marks)) {
      const beyond = { size: 1, start: MOST_CORRELATED };
      const page = await this.search.page(filterFor(marks), ALL_TIME, beyond).catch(() => undefined);
      if (page?.results.length) return undefined;
    }
    const reply = await this.client.ask({
      operation: 'correlated',
      method: 'POST',
      path: `/workflow/${encodeURIComponent(workflowName)}/correlated`,
      query: { includeClosed: true, includeTasks: false },
      body: [correlationId],
    });
    const runs = Object.values(bodyOf(reply, correlatedReply)).flat();
    return { workflows: runs.sort((a, b) => (a.startTime ?? 0) - (b.startTime ?? 0)) };
  }
}
