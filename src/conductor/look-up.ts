/** Looks for the workflow that a start may have created, by both of the routes that can show it. */

import { z } from 'zod';
import { MINUTE } from '../common/clock.js';
import { Unavailable } from '../common/errors.js';
import type { Position } from '../retention/history.js';
import type { Availability } from './availability.js';
import { bodyOf, type ConductorClient, NoRoute } from './client.js';
import { equalIfSearchable, type Hit, isSearchable, Search } from './search.js';
import { nameOf, type WorkflowOutline, Workflows, workflowOutline } from './workflows.js';

/** The marks that a start leaves on its workflow. */
export interface Wanted {
  executionId: string;
  workflowName: string;
  correlationId: string;
  sentAt: number;
}

export type Route = 'search' | 'correlated';

export interface Sighting {
  workflowId?: string;
  /** The routes that gave a whole answer in which it was not. */
  emptyRoutes: Route[];
  /** What was seen that may be the workflow, but cannot be read to tell. */
  trace?: string;
}

/** What one route shows, oldest first, since a run may start another like itself. */
interface Answer {
  workflows: WorkflowOutline[];
  trace?: string;
}

const HIDDEN = 'a workflow that may be its own keeps its input in external storage';
const VANISHED = "Conductor's search lists its workflow, but the store no longer has it";

/** For clocks that differ between the nodes of a cluster. */
const CLOCK_MARGIN = 5 * MINUTE;
const PAGE = 500;
const MOST_PAGES = 40;
/** The correlated route has no paging: it returns every run whole, or an arbitrary thousand. */
const MOST_CORRELATED = 200;

const correlatedReply = z.record(z.string(), z.array(workflowOutline));

/** A sub-workflow or a failure workflow inherits the correlation id, and may be given the input too. */
function resembles(workflow: WorkflowOutline, wanted: Wanted): boolean {
  return (
    !workflow.parentWorkflowId &&
    nameOf(workflow) === wanted.workflowName &&
    (workflow.correlationId ?? '') === wanted.correlationId
  );
}

/** Conductor moves a large input to external storage, which leaves only a correlation id of ours to go by. */
const hidesInput = (workflow: WorkflowOutline): boolean =>
  Boolean(workflow.externalInputPayloadStoragePath) && workflow.input?._executionId === undefined;

function isWanted(workflow: WorkflowOutline, wanted: Wanted): boolean {
  const mark = hidesInput(workflow) ? workflow.correlationId : workflow.input?._executionId;
  return mark === wanted.executionId && resembles(workflow, wanted);
}

/** Whether a hit is worth reading from the store. */
function mayBeWanted({ workflowType, correlationId, input }: Hit, wanted: Wanted): boolean {
  if (workflowType !== wanted.workflowName || (correlationId ?? '') !== wanted.correlationId) return false;
  return !input?.includes('_executionId') || input.includes(wanted.executionId);
}

export class LookUp {
  private readonly search: Search;
  private readonly workflows: Workflows;

  constructor(
    private readonly client: ConductorClient,
    private readonly availability: Availability,
  ) {
    this.search = new Search(client);
    this.workflows = new Workflows(client);
  }

  /**
   * Throws `Unavailable` when a route does not answer, unless the other shows the workflow. A route that the server
   * cannot serve is merely not an empty one.
   */
  async find(wanted: Wanted): Promise<Sighting> {
    const sighting: Sighting = { emptyRoutes: [] };
    const faults: unknown[] = [];
    for (const route of ['search', 'correlated'] as const) {
      const answer = await this.answerOf(route, wanted).catch((error: unknown) => {
        if (this.availability.obstacle() !== undefined) throw error;
        faults.push(error);
      });
      if (!answer) continue;
      const workflowId = answer.workflows.find((workflow) => isWanted(workflow, wanted))?.workflowId;
      if (workflowId) return { ...sighting, workflowId };
      sighting.emptyRoutes.push(route);
      sighting.trace ??= answer.workflows.some((workflow) => this.mayHide(workflow, wanted)) ? HIDDEN : answer.trace;
    }
    if (faults.length > 0) throw faults[0];
    return sighting;
  }

  /** Whether an empty answer from `routes` means anything: one of them must show a run that is known to exist. */
  async canSee(routes: readonly Route[], knownRunIds: readonly string[]): Promise<boolean> {
    if (knownRunIds.length === 0) return routes.includes('search') && (await this.search.isSwitchedOn());
    for (const id of knownRunIds) {
      const known = await this.workflows.outline(id);
      if (known) return this.shows(routes, known);
    }
    return false;
  }

  private async shows(routes: readonly Route[], known: WorkflowOutline): Promise<boolean> {
    const wanted = {
      executionId: String(known.input?._executionId ?? known.correlationId),
      workflowName: nameOf(known),
      correlationId: known.correlationId ?? '',
      // By our clock where it can be had, so that the trial also shows up a server whose clock is far out.
      sentAt: Number(known.input?._executedTime) || (known.startTime ?? 0),
    };
    for (const route of routes) {
      const answer = await this.answerOf(route, wanted);
      if (answer?.workflows.some(({ workflowId }) => workflowId === known.workflowId)) return true;
    }
    return false;
  }

  private mayHide(workflow: WorkflowOutline, wanted: Wanted): boolean {
    return (
      hidesInput(workflow) && resembles(workflow, wanted) && (workflow.startTime ?? 0) > this.earliestStart(wanted)
    );
  }

  /** By the server's clock. */
  private earliestStart({ sentAt }: Wanted): number {
    return sentAt + Math.min(this.availability.clockOffset, 0) - CLOCK_MARGIN;
  }

  /** Undefined when the route cannot give a whole answer. */
  private answerOf(route: Route, wanted: Wanted): Promise<Answer | undefined> {
    return (route === 'search' ? this.searched(wanted) : this.correlated(wanted)).catch(ignoreUnlessOutage);
  }

  private async searched(wanted: Wanted): Promise<Answer | undefined> {
    const isOurs = wanted.correlationId === wanted.executionId;
    const window = { from: isOurs ? 0 : this.earliestStart(wanted), before: Number.POSITIVE_INFINITY };
    const answer: Answer = { workflows: [] };
    let after: Position | undefined;
    for (let page = 0; page < MOST_PAGES; page++) {
      const { hits, next } = await this.search.oldestFirst(clausesFor(wanted), window, PAGE, after);
      for (const hit of hits.filter((one) => mayBeWanted(one, wanted))) {
        const workflow = await this.workflows.outline(hit.workflowId);
        if (workflow && isWanted(workflow, wanted)) return { workflows: [workflow] };
        if (workflow && hidesInput(workflow)) answer.workflows.push(workflow);
        if (!workflow && (isOurs || hit.input?.includes(wanted.executionId))) answer.trace = VANISHED;
      }
      if (!next) return answer;
      after = next;
    }
    return undefined;
  }

  /** On some stores Conductor builds a search from the two values, so it is asked only about searchable ones. */
  private async correlated(wanted: Wanted): Promise<Answer | undefined> {
    const { workflowName, correlationId, executionId } = wanted;
    if (!isSearchable(workflowName) || !isSearchable(correlationId)) return undefined;
    if (correlationId !== executionId) {
      const runs = await this.search.count(clausesFor(wanted)).catch(() => undefined);
      if (runs !== undefined && runs > MOST_CORRELATED) return undefined;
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

function clausesFor({ workflowName, correlationId }: Wanted): string[] {
  return [...equalIfSearchable('correlationId', correlationId), ...equalIfSearchable('workflowType', workflowName)];
}

function ignoreUnlessOutage(error: unknown): undefined {
  if (error instanceof Unavailable && !(error instanceof NoRoute)) throw error;
  return undefined;
}
