/** Starts, pauses, terminates and retries workflows. Each call returns after its commit. */

import { Conflict, NotFound, type Refusal } from '../common/errors.js';
import type { StartWorkflowRequest } from '../wire/start-request.js';
import type { RerunRequest, SkipRequest } from '../wire/workflow-requests.js';
import { pause, resume, skip, terminate } from './decider/control.js';
import type { Decider } from './decider/decider.js';
import {
  checkEnded,
  followRevivedChild,
  rerunFrom,
  restart,
  retriableTasks,
  retry,
} from './decider/retry-restart-rerun.js';
import { parseTaskId } from './model/ids.js';
import type { TaskState } from './model/state.js';
import type { Commits } from './running/commits.js';
import { compileFor } from './running/compile-definition.js';
import type { Ancestry, WorkflowStart } from './running/new-execution.js';
import type { UnitOfWork } from './running/unit-of-work.js';
import { DamagedWorkflow } from './store.js';

async function parentOf(work: UnitOfWork, { execution }: Decider): Promise<Decider | undefined> {
  return execution.workflow.parentId === undefined ? undefined : work.find(execution.workflow.parentId);
}

/** Revives the ancestors of a revived workflow, under their locks, and then lets all go on. */
async function reviveFamily(work: UnitOfWork, revived: Decider): Promise<void> {
  const line = [revived];
  for (const child of line) {
    const { id, parentSeq } = child.execution.workflow;
    const parent = await parentOf(work, child);
    if (parent && followRevivedChild(parent, parent.execution.task(parentSeq), id)) line.push(parent);
  }
  for (const decider of line) await work.settle(decider);
}

/** Follows failed SUB_WORKFLOW tasks down to the workflow whose own task failed. */
async function deepestFailure(work: UnitOfWork, decider: Decider): Promise<Decider> {
  const failed = retriableTasks(decider.execution);
  const childId = (failed.find(({ status }) => status !== 'CANCELED') ?? failed[0])?.childId;
  const child = childId === undefined ? undefined : await work.find(childId);
  const isRetriable = child?.execution.workflow.endTime !== undefined && retriableTasks(child.execution).length > 0;
  return child && isRetriable ? deepestFailure(work, child) : decider;
}

/** The task may be in a descendant. */
async function findInFamily(work: UnitOfWork, top: Decider, taskId: string): Promise<[Decider, TaskState]> {
  const key = parseTaskId(taskId);
  const holder = key && (await work.find(key.workflowId));
  const task = holder?.execution.task(key?.seq);
  let ancestor = holder;
  while (ancestor && ancestor !== top) ancestor = await parentOf(work, ancestor);
  if (!holder || !task || !ancestor) throw new NotFound(`Workflow ${top.execution.workflow.id} has no task ${taskId}`);
  return [holder, task];
}

export class WorkflowControl {
  constructor(private readonly commits: Commits) {}

  async start(request: StartWorkflowRequest, ancestry?: Ancestry): Promise<string> {
    const [outcome] = await this.commits.share({
      starts: request,
      apply: (work) => work.start([{ request, ancestry }]),
    });
    if (typeof outcome !== 'string') throw outcome;
    return outcome;
  }

  /**
   * Starts them in a transaction of their own. `confirm` runs first, and may throw to cancel. Returns each workflow's
   * id, or the reason why it cannot start.
   */
  startMany(orders: readonly WorkflowStart[], confirm: () => void): Promise<(string | Refusal)[]> {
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

  /** Also works on a family with a damaged member. */
  async terminate(id: string, reason: string | undefined, startsFailureWorkflow = false): Promise<void> {
    try {
      await this.change(id, (decider) => terminate(decider, reason, startsFailureWorkflow));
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

  /** The engine decides after every change, so this only checks that the workflow exists. */
  decide(id: string): Promise<void> {
    return this.change(id, () => {});
  }

  retry(id: string, inSubWorkflows: boolean): Promise<void> {
    return this.revive(id, async (work, top) => {
      // Conductor answers 404 here and for a restart that is not allowed, and clients may count on it.
      if (top.execution.workflow.endTime === undefined)
        throw new NotFound(`Workflow ${id} has not ended, so there is nothing to retry`);
      const decider = inSubWorkflows ? await deepestFailure(work, top) : top;
      retry(decider);
      return decider;
    });
  }

  restart(id: string, useLatestDefinitions: boolean): Promise<void> {
    return this.revive(id, async ({ environment }, decider) => {
      checkEnded(decider.execution, 'restarted');
      const { workflow, compiled: own } = decider.execution;
      const compiled = useLatestDefinitions ? compileFor({ name: workflow.name }, environment.catalog) : own;
      if (!compiled.definition.restartable && workflow.status === 'COMPLETED') {
        throw new NotFound(`Workflow ${id} has completed, and its definition is not restartable`);
      }
      restart(decider, compiled);
      return decider;
    });
  }

  rerun(id: string, { reRunFromTaskId, taskInput, workflowInput, correlationId }: RerunRequest): Promise<void> {
    return this.revive(id, async (work, top) => {
      checkEnded(top.execution, 'rerun');
      const [holder, task] = reRunFromTaskId ? await findInFamily(work, top, reRunFromTaskId) : [top];
      const { workflow, compiled } = top.execution;
      checkEnded(holder.execution, 'rerun');
      workflow.input = workflowInput ?? workflow.input;
      workflow.correlationId = correlationId || workflow.correlationId;
      top.execution.rewrite();
      if (task) rerunFrom(holder, task, taskInput);
      else restart(top, compiled);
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

  /** `act` returns the family member that it revived. */
  private revive(workflowId: string, act: (work: UnitOfWork, decider: Decider) => Promise<Decider>): Promise<void> {
    return this.commits.share({
      workflowId,
      async apply(work) {
        await reviveFamily(work, await act(work, await work.get(workflowId)));
      },
    });
  }
}
