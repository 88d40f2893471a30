/** What `downbeat doctor` asks an attached server. Each check reads only, and goes by workflows that are there already. */

import { type Diagnosis, type Finding, ok, problem, warning } from '../common/diagnosis.js';
import type { ConductorClient } from './client.js';
import { ROUTES } from './look-up.js';
import type { Monitor } from './monitor.js';
import { ALL_TIME, EVERYTHING, type Hit, isInOrder, Search, unlessUnsupported } from './search.js';
import { lookUpsOn } from './unconfirmed-starts.js';
import { Workflows } from './workflows.js';

export interface DiagnosisOptions {
  deleteIndexOnly: boolean;
  indexQueueSize: number;
}

const SAMPLE = 20;
const GATEWAY = 'Check that no gateway rewrites or caches /workflow/search. Leave the cleaner off until this passes.';
const SEARCH_FAILED = warning('Not checked, because the search fails', 'Fix the Index problem first.');

export function conductorDiagnoses(client: ConductorClient, monitor: Monitor, options: DiagnosisOptions): Diagnosis[] {
  const checks = new IndexChecks(client, options);
  const remedy = "Check that Conductor's index (Elasticsearch, OpenSearch or SQL) is up, and read Conductor's log.";
  const { availability } = client.server;
  const ofIndex = (name: string, examine: () => Promise<Finding>): Diagnosis => ({
    name,
    remedy,
    examine: async () =>
      availability.outage ? warning('Not checked, because Conductor does not answer', 'Fix that first.') : examine(),
  });
  return [
    {
      name: 'Conductor',
      remedy: 'Check that Conductor is running, and that downbeat.conductor.url, key-id and key-secret are right.',
      async examine() {
        if (availability.outage) throw new Error(availability.outage);
        return ok(monitor.version ? `Version ${monitor.version}` : 'Older than 3.22: it does not report its version');
      },
    },
    ofIndex('Index', () => checks.answers()),
    ofIndex('Sorting', () => checks.withSample((hits) => checks.sorting(hits))),
    ofIndex('Time bounds', () => checks.withSample((hits) => checks.timeBounds(hits))),
    ofIndex('Look-ups', () => checks.withSample((hits) => checks.lookUps(hits))),
    ofIndex('Index removal', () => checks.withSample((hits) => checks.removal(hits))),
    ofIndex("Conductor's archive", () => checks.archive()),
  ];
}

/** The latest hits, latest first. */
type Sample = [Hit, ...Hit[]];

class IndexChecks {
  private readonly search: Search;
  private readonly workflows: Workflows;

  constructor(
    private readonly client: ConductorClient,
    private readonly options: DiagnosisOptions,
  ) {
    this.search = new Search(client);
    this.workflows = new Workflows(client);
  }

  async answers(): Promise<Finding> {
    if ((await this.hits('DESC')).length > 0) return ok('The search answers, and lists workflows');
    // A new Search, so that nothing is remembered from an earlier check.
    if (await new Search(this.client).isSwitchedOn()) return ok('The search answers, and lists no workflow yet');
    return problem(
      "Conductor's indexing is off, so nothing can be cleaned, and a start that is lost on the way is not sent again",
      'Set conductor.indexing.enabled=true in Conductor. Workflows from before then stay out of reach.',
    );
  }

  async withSample(check: (sample: Sample) => Promise<Finding>): Promise<Finding> {
    const hits = await this.hits('DESC').catch(unlessUnsupported);
    if (!hits) return SEARCH_FAILED;
    const [first, ...rest] = hits;
    return first
      ? check([first, ...rest])
      : warning('Not checked, because the search lists no workflow', 'Run doctor again once it does.');
  }

  async sorting(newest: Sample): Promise<Finding> {
    const oldest = await this.hits('ASC');
    const isSorted = isInOrder(newest, 'DESC') && isInOrder(oldest, 'ASC');
    return isSorted ? ok('The search sorts by start time') : problem('The search ignores the sort order', GATEWAY);
  }

  async timeBounds([{ startTime, workflowId }]: Sample): Promise<Finding> {
    const within = async (from: number, before: number): Promise<Hit[]> =>
      (await this.search.page(EVERYTHING, { from, before }, { size: 1000, order: 'DESC' })).results;
    const [earlier, at, later] = await Promise.all([
      within(0, startTime),
      within(startTime, startTime + 1),
      within(startTime + 1, ALL_TIME.before),
    ]);
    const keepsOut =
      earlier.every((hit) => hit.startTime < startTime) && later.every((hit) => hit.startTime > startTime);
    if (!keepsOut) return problem('The search lists workflows from outside the times that it is given', GATEWAY);
    return at.some((hit) => hit.workflowId === workflowId)
      ? ok('The search keeps to the times that it is given')
      : problem(
          `The search does not list workflow ${workflowId} at its own start time`,
          `Run Conductor and a SQL index in the same time zone, preferably UTC. ${GATEWAY}`,
        );
  }

  /** Tries the look-ups on the latest run of each name in the sample. */
  async lookUps(sample: Sample): Promise<Finding> {
    const { check } = lookUpsOn(this.client);
    const latestOfEach = new Map(sample.toReversed().map((hit) => [hit.workflowType, hit.workflowId]));
    const [shown, notShown] = [[] as string[], [] as string[]];
    for (const [name, workflowId] of latestOfEach) {
      const run = await this.workflows.outline(workflowId);
      if (run) ((await check.routesShowing(run, ROUTES)).length > 0 ? shown : notShown).push(name);
    }
    if (notShown.length > 0) {
      return problem(
        `Look-ups do not find the latest run of ${notShown.join(', ')}. A lost start of these ends as "outcome unknown"`,
        "Check that Downbeat's key may search these workflows, and that the clocks of both servers are right.",
      );
    }
    return shown.length > 0
      ? ok(`A start whose reply is lost can be found; workflow names tried: ${shown.length}`)
      : warning('Not checked, because the store has none of the latest hits', 'Run a workflow, then doctor again.');
  }

  async removal([{ workflowId }]: Sample): Promise<Finding> {
    if ((await this.search.listedWorkflows([workflowId])).length === 0) {
      return problem('The search does not find a workflow by its id, so deletes cannot be paced or verified', GATEWAY);
    }
    return (await this.search.listedTasks([workflowId]).catch(unlessUnsupported))
      ? ok(`Deletes are verified, with up to ${this.options.indexQueueSize} index entries awaiting removal`)
      : warning(
          'The task search does not answer, so the cleaner cannot verify that task entries leave the index',
          "Let Downbeat's key use GET /tasks/search.",
        );
  }

  async archive(): Promise<Finding> {
    if (this.options.deleteIndexOnly) {
      return warning(
        'The cleaner also deletes workflows that Conductor has archived, although their only copy is in its index',
        'Set downbeat.conductor.delete-index-only=false to keep them.',
      );
    }
    const hits = await this.hits('DESC').catch(unlessUnsupported);
    if (!hits) return SEARCH_FAILED;
    const marked = { clauses: [], freeText: 'archived:true' };
    const page = hits[0] && (await this.search.page(marked, ALL_TIME, { size: 1 }).catch(unlessUnsupported));
    if (!page?.totalHits) return ok('No archived workflows were found in the index; the cleaner would keep them');
    return warning(
      `Conductor has archived workflows in its index (the search counts ${page.totalHits}). The cleaner keeps them. ` +
        'One without tasks can be recognized only by a free-text search, and is deleted if that search misses it',
      'Set downbeat.conductor.delete-index-only=true if they should expire too.',
    );
  }

  private async hits(order: 'ASC' | 'DESC'): Promise<Hit[]> {
    return (await this.search.page(EVERYTHING, ALL_TIME, { size: SAMPLE, order })).results;
  }
}
