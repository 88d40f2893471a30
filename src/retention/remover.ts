/** The one way by which workflows go, for the cleaner and for requests: archive, then remove, then announce. */

import { pacedBatchesOf } from '../common/batches.js';
import { Unavailable } from '../common/errors.js';
import type { Events } from '../common/events.js';
import { isJsonObject, type JsonObject } from '../common/json.js';
import type { Archive } from './archive/archive.js';
import type { Attribution, ExecutionDAOFacade, Outcome, Removal, TaskLogReader } from './history.js';
import { changedObstacle, failedObstacle, type Obstacle } from './obstacles.js';

const READS_AT_ONCE = 4;

function withLogs(workflow: JsonObject, logs: Awaited<ReturnType<TaskLogReader>>): JsonObject {
  if (logs.size === 0 || !Array.isArray(workflow.tasks)) return workflow;
  const tasks = workflow.tasks.filter(isJsonObject).map((task) => {
    const lines = logs.get(String(task.taskId));
    return lines?.length ? { ...task, logs: lines } : task;
  });
  return { ...workflow, tasks };
}

export class Remover {
  constructor(
    private readonly executions: ExecutionDAOFacade,
    private readonly readTaskLogs: TaskLogReader,
    private readonly archive: Archive | undefined,
    private readonly events: Events,
  ) {}

  /** When `signal` aborts, the removals not yet begun get no outcome. */
  async *remove(removals: readonly Removal[], attribution: Attribution, signal?: AbortSignal): AsyncIterable<Outcome> {
    if (removals.length === 0) return;
    const uncopied = new Map<Removal, Obstacle>();
    const file = await this.archive?.write(this.copiesOf(removals, uncopied, signal)).catch((error: unknown) => {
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
    const copy = async (removal: Removal, workflowId: string): Promise<JsonObject | undefined> => {
      try {
        const workflow = await this.executions.getWorkflow(workflowId);
        if (workflow) return withLogs(workflow, await this.readTaskLogs(workflow));
        uncopied.set(removal, changedObstacle(workflowId));
      } catch (error) {
        if (error instanceof Unavailable) throw error;
        uncopied.set(removal, failedObstacle(error));
      }
      return undefined;
    };
    const wanted = removals.flatMap((removal) => removal.members.map(({ workflowId }) => ({ removal, workflowId })));
    for await (const slice of pacedBatchesOf(wanted, { rows: READS_AT_ONCE })) {
      // Throwing discards the unfinished file.
      signal?.throwIfAborted();
      const copies = await Promise.all(slice.map(({ removal, workflowId }) => copy(removal, workflowId)));
      yield* copies.filter((workflow) => workflow !== undefined);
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
