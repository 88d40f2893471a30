/** The one way by which workflows go, for the cleaner and for requests: archive, then remove, then announce. */

import { Unavailable } from '../common/errors.js';
import type { Events } from '../common/events.js';
import type { JsonObject } from '../common/json.js';
import type { Archive } from './archive/archive.js';
import { idsOf } from './families.js';
import type { Attribution, ExecutionDAOFacade, Outcome, Removal } from './history.js';
import { changedObstacle, failedObstacle, type Obstacle } from './obstacles.js';

export class Remover {
  constructor(
    private readonly executions: ExecutionDAOFacade,
    private readonly archive: Archive | undefined,
    private readonly events: Events,
  ) {}

  /** When `signal` aborts, the removals not yet begun get no outcome. */
  async *remove(removals: readonly Removal[], attribution: Attribution, signal?: AbortSignal): AsyncIterable<Outcome> {
    if (removals.length === 0) return;
    const uncopied = new Map<Removal, Obstacle>();
    const file = await this.archive
      ?.write(this.copiesOf(removals, uncopied, signal), signal)
      .catch((error: unknown) => {
        if (!signal?.aborted) throw error;
        return undefined;
      });
    if (signal?.aborted) return;
    for (const [{ members }, obstacle] of uncopied) yield { members, deleted: [], obstacle };
    const copied = removals.filter((removal) => !uncopied.has(removal));
    yield* this.announced(attribution.by, this.executions.removeWorkflow(copied, { ...attribution, ...file }, signal));
  }

  /** Makes no copies. */
  erase(removals: readonly Removal[], attribution: Attribution): AsyncIterable<Outcome> {
    return this.announced(attribution.by, this.executions.removeWorkflow(removals, attribution));
  }

  finishInterrupted(by: Attribution['by'], signal: AbortSignal): AsyncIterable<Outcome> {
    return this.announced(by, this.executions.finishInterrupted(by, signal));
  }

  /** Enters in `uncopied` each removal with a member that cannot be read. */
  private async *copiesOf(
    removals: readonly Removal[],
    uncopied: Map<Removal, Obstacle>,
    signal: AbortSignal | undefined,
  ): AsyncIterable<JsonObject> {
    const removalOf = new Map(removals.flatMap((removal) => idsOf(removal.members).map((id) => [id, removal])));
    for await (const copy of this.executions.readCopies([...removalOf.keys()])) {
      // Throwing discards the unfinished file.
      signal?.throwIfAborted();
      if ('error' in copy && copy.error instanceof Unavailable) throw copy.error;
      const removal = removalOf.get(copy.workflowId);
      if ('workflow' in copy && copy.workflow) yield copy.workflow;
      else if (removal)
        uncopied.set(removal, 'error' in copy ? failedObstacle(copy.error) : changedObstacle(copy.workflowId));
    }
  }

  private async *announced(by: Attribution['by'], outcomes: AsyncIterable<Outcome>): AsyncIterable<Outcome> {
    let count = 0;
    try {
      for await (const outcome of outcomes) {
        count += outcome.deleted.length;
        yield outcome;
      }
    } finally {
      if (count > 0) this.events.emit('workflowsDeleted', { count, by });
    }
  }
}
