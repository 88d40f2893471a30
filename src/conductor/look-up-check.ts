/** Tells whether an empty look-up means anything, by trying the same look-up on runs that are known to exist. */

import type { LookUp, Route } from './look-up.js';
import type { Search } from './search.js';
import { runsNamed } from './search-by-name.js';
import { marksOf, type StartMarks } from './start-marks.js';
import { nameOf, type WorkflowOutline, type Workflows } from './workflows.js';

/**
 * `behind`: no route shows the run that was started last, so the index has stalled or is recovering.
 * `name-not-shown`: no route that is up to date shows any run of this workflow name.
 */
export type Reliability = 'reliable' | 'indexing-off' | 'behind' | 'name-not-shown';

const MOST_TRIALS = 5;
const MOST_SCANNED = 5000;

export class LookUpCheck {
  constructor(
    private readonly lookUp: LookUp,
    private readonly search: Search,
    private readonly workflows: Workflows,
  ) {}

  /** One and the same route must show the latest of `knownRunIds`, and a run of the wanted name. */
  async reliability(
    routes: readonly Route[],
    wanted: StartMarks,
    knownRunIds: readonly string[],
  ): Promise<Reliability> {
    const read = await Promise.all(knownRunIds.map((id) => this.workflows.outline(id)));
    const known = read.filter((run) => run !== undefined);
    const current = known[0] ? await this.routesShowing(known[0], routes) : routes;
    if (current.length > 0) {
      for await (const run of this.runsLike(wanted, known)) {
        if ((await this.routesShowing(run, current)).length > 0) return 'reliable';
      }
    }
    if (!(await this.search.isSwitchedOn())) return 'indexing-off';
    return current.length === 0 ? 'behind' : 'name-not-shown';
  }

  async routesShowing(run: WorkflowOutline, routes: readonly Route[]): Promise<Route[]> {
    const shown = await Promise.all(routes.map((route) => this.lookUp.shows(route, marksOf(run), run.workflowId)));
    return routes.filter((_, place) => shown[place]);
  }

  /** A few runs of the name: those that Downbeat started lately, then any that the search lists. */
  private async *runsLike({ workflowName }: StartMarks, known: WorkflowOutline[]): AsyncIterable<WorkflowOutline> {
    yield* known.filter((run) => nameOf(run) === workflowName);
    for await (const hits of runsNamed(this.search, { workflowName, firstPageSize: 50, mostScanned: MOST_SCANNED })) {
      for (const { workflowId } of hits.slice(0, MOST_TRIALS)) {
        const run = await this.workflows.outline(workflowId);
        if (run) yield run;
      }
      if (hits.length > 0) return;
    }
  }
}
