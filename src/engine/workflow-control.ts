/** Starts workflows, and does to them what people ask. Each call is answered once it is committed. */

import { Conflict, NotFound, type Refusal } from '../common/errors.js';
import type { StartWorkflowRequest } from '../wire/start-request.js';
import type { RerunRequest, SkipRequest } from '../wire/workflow-requests.js';
import { pause, resume, skip, terminate } from './decider/control.js';
import type { Decider } from './decider/decider.js';
import { checkEnded, followRevivedChild, rerunFrom, restart, retriableTasks, retry } from './decider/revival.js';
import { parseTaskId } from './model/ids.js';
import type { TaskState } from './model/state.js';
import { blueprintFor } from './running/blueprints.js';
import type { Commits } from './running/commits.js';
import type { Lineage, StartOrder } from './running/new-run.js';
import type { UnitOfWork } from './running/unit-of-work.js';
import { DamagedWorkflow } from './store.js';

async function parentOf(work: UnitOfWork, { run }: Decider): Promise<Decider | undefined> {
  return run.workflow.parentId === undefined ? undefined : work.find(run.workflow.parentId);
}

/** Revives the ancestors of a revived workflow, under their locks, and then lets all go on. */
async function reviveFamily(work: UnitOfWork, revived: Decider): Promise<void> {
  const line = [revived];
  for (const child of line) {
    const { id, parentSeq } = child.run.workflow;
    const parent = await parentOf(work, child);
    if (parent && followRevivedChild(parent, parent.run.task(parentSeq), id)) line.push(parent);
  }
  for (const decider of line) await work.settle(decider);
}

/** Follows failed SUB_WORKFLOW tasks down to the workflow whose own task failed. */
async function deepestFailure(work: UnitOfWork, decider: Decider): Promise<Decider> {
  const failed = retriableTasks(decider.run);
  const childId = (failed.find(({ status }) => status !== 'CANCELED') ?? failed[0])?.childId;
  const child = childId === undefined ? undefined : await work.find(childId);
  const isRetriable = child?.run.workflow.endTime !== undefined && retriableTasks(child.run).length > 0;
  return child && isRetriable ? deepestFailure(work, child) : decider;
}

/** The task may be in a descendant. */
async function findInFamily(work: UnitOfWork, top: Decider, taskId: string): Promise<[Decider, TaskState]> {
  const key = parseTaskId(taskId);
  const holder = key && (await work.find(key.workflowId));
  const task = holder?.run.task(key?.seq);
  let ancestor = holder;
  while (ancestor && ancestor !== top) ancestor = await parentOf(work, ancestor);
  if (!holder || !task || !ancestor) throw new NotFound(`Workflow ${top.run.workflow.id} has no task ${taskId}`);
  return [holder, task];
}

export class WorkflowControl {
  constructor(private readonly commits: Commits) {}

  async start(request: StartWorkflowRequest, lineage?: Lineage): Promise<string> {
    const [outcome] = await this.commits.share({ apply: (work) => work.start([{ request, lineage }]) });
    if (typeof outcome !== 'string') throw outcome;
    return outcome;
  }

  /**
   * In one transaction, which waits for no request and begins with `confirm`; that may throw to call it off. For each
   * order, the workflow's id or why it cannot start.
   */
  startMany(orders: readonly StartOrder[], confirm: () => void): Promise<(string | Refusal)[]> {
    return this.commits.alone((work) => {
      confirm();
      return work.start(orders);
    });
  }

  pause(id: string): Promise<void> {
    return this.change(id, pause);
  }

  resume(id: string): Promise<void> {
    return this.change(id, resume);
  }

  /** It is also the way out for a family with a damaged member. */
  async terminate(id: string, reason: string | undefined): Promise<void> {
    try {
      await this.change(id, (decider) => terminate(decider, reason));
    } catch (error) {
      if (!(error instanceof DamagedWorkflow)) throw error;
      await this.commits.abandonFamily(id);
    }
  }

  /** Harmless when the workflow has ended or is gone. */
  async terminateIfRunning(id: string, reason: string): Promise<void> {
    await this.terminate(id, reason).catch((error: unknown) => {
      if (!(error instanceof NotFound || error instanceof Conflict)) throw error;
    });
  }

  skip(id: string, ref: string, { taskInput, taskOutput }: SkipRequest): Promise<void> {
    return this.change(id, (decider) => skip(decider, ref, taskInput, taskOutput));
  }

  /** The engine never needs the nudge; this only says whether the workflow exists. */
  decide(id: string): Promise<void> {
    return this.change(id, () => {});
  }

  retry(id: string, inSubWorkflows: boolean): Promise<void> {
    return this.revive(id, async (work, top) => {
      // Conductor answers 404 here and for a restart that is not allowed, and clients may count on it.
      if (top.run.workflow.endTime === undefined)
        throw new NotFound(`Workflow ${id} has not ended, so there is nothing to retry`);
      const decider = inSubWorkflows ? await deepestFailure(work, top) : top;
      retry(decider);
      return decider;
    });
  }

  restart(id: string, useLatestDefinitions: boolean): Promise<void> {
    return this.revive(id, async ({ world }, decider) => {
      checkEnded(decider.run, 'restarted');
      const { workflow, blueprint: own } = decider.run;
      const blueprint = useLatestDefinitions ? blueprintFor({ name: workflow.name }, world.catalog) : own;
      if (!blueprint.definition.restartable && workflow.status === 'COMPLETED') {
        throw new NotFound(`Workflow ${id} has completed, and its definition is not restartable`);
      }
      restart(decider, blueprint);
      return decider;
    });
  }

  rerun(id: string, { reRunFromTaskId, taskInput, workflowInput, correlationId }: RerunRequest): Promise<void> {
    return this.revive(id, async (work, top) => {
      checkEnded(top.run, 'rerun');
      const [holder, task] = reRunFromTaskId ? await findInFamily(work, top, reRunFromTaskId) : [top];
      const { workflow, blueprint } = top.run;
      checkEnded(holder.run, 'rerun');
      workflow.input = workflowInput ?? workflow.input;
      workflow.correlationId = correlationId || workflow.correlationId;
      top.run.rewrite();
      if (task) rerunFrom(holder, task, taskInput);
      else restart(top, blueprint);
      return holder;
    });
  }

  private change(workflowId: string, act: (decider: Decider) => void): Promise<void> {
    return this.commits.share({
      workflowId,
      async apply(work) {
        const decider = await work.get(workflowId);
        act(decider);
        await work.settle(decider);
      },
    });
  }

  /** `act` answers with the member of the family that it revived. */
  private revive(workflowId: string, act: (work: UnitOfWork, decider: Decider) => Promise<Decider>): Promise<void> {
    return this.commits.share({
      workflowId,
      async apply(work) {
        await reviveFamily(work, await act(work, await work.get(workflowId)));
      },
    });
  }
}
