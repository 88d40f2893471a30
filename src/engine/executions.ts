/** Waits for a workflow until it ends, stops at an untimed WAIT, or finishes a named task; its descendants count too. */

import { type Clock, SECOND } from '../common/clock.js';
import type { ExecutionReply, ReturnStrategy } from '../wire/workflow-requests.js';
import type { Run } from './model/run.js';
import { isOpen, referenceOf, type TaskState } from './model/state.js';
import { shownTypeOf } from './model/task-types.js';
import { taskView, workflowView } from './model/views.js';
import { noSuchWorkflow } from './running/unit-of-work.js';
import type { Patience, Waiters } from './running/waiters.js';
import type { WorkflowReader } from './store.js';

/** Each look reads the whole workflow, so a long and busy one is looked at less often than it changes. */
const RESTS_PER_LOOK = 4;

export interface Watch extends Patience {
  requestId: string;
  untilRefs: readonly string[];
  returnStrategy: ReturnStrategy;
}

interface Block {
  run: Run;
  task: TaskState;
}

type Subject = Omit<
  ExecutionReply,
  'responseType' | 'requestId' | 'targetWorkflowId' | 'targetWorkflowStatus' | 'signalTimeout'
>;

function workflowSubject(run: Run): Subject {
  const { workflowId, correlationId, status, input, output, variables, tasks, priority, ...view } = workflowView(run);
  const { createdBy, createTime, updateTime, reasonForIncompletion } = view;
  const state = { status, reasonForIncompletion, input, output, variables, tasks };
  return { workflowId, correlationId, priority, createdBy, createTime, updateTime, ...state };
}

function taskSubject({ run, task }: Block): Subject {
  const view = taskView(run, task);
  const { taskId, taskType, taskDefName, referenceTaskName, retryCount, workflowType, correlationId } = view;
  return {
    ...{ taskId, taskType, taskDefName, referenceTaskName, retryCount, workflowType, correlationId },
    workflowId: view.workflowInstanceId,
    status: view.status,
    reasonForIncompletion: view.reasonForIncompletion,
    input: view.inputData,
    output: view.outputData,
    priority: view.workflowPriority,
    createdBy: view.workerId,
    createTime: view.startTime,
    updateTime: view.updateTime,
  };
}

function replyOf(target: Run, block: Block | undefined, { requestId, returnStrategy }: Watch): ExecutionReply {
  const wantsTask = returnStrategy === 'BLOCKING_TASK' || returnStrategy === 'BLOCKING_TASK_INPUT';
  const shown = block && returnStrategy === 'BLOCKING_WORKFLOW' ? block.run : target;
  return {
    responseType: wantsTask && !block ? 'TARGET_WORKFLOW' : returnStrategy,
    requestId,
    targetWorkflowId: target.workflow.id,
    targetWorkflowStatus: target.workflow.status,
    signalTimeout: !block && target.workflow.endTime === undefined,
    ...(wantsTask && block ? taskSubject(block) : workflowSubject(shown)),
  };
}

export class Executions {
  constructor(
    private readonly reader: WorkflowReader,
    private readonly waiters: Waiters,
    private readonly wallClock: Clock,
  ) {}

  /** When the time is up, it answers with the workflow as it is. */
  async watch(workflowId: string, watch: Watch): Promise<ExecutionReply> {
    const look = async (): Promise<ExecutionReply> => {
      const target = await this.read(workflowId);
      return replyOf(target, await this.blockIn(target, watch.untilRefs), watch);
    };
    const attempt = async (): Promise<ExecutionReply | undefined> => {
      const began = this.wallClock.now();
      const reply = await look();
      if (!reply.signalTimeout) return reply;
      await this.wallClock.sleep(Math.min((this.wallClock.now() - began) * RESTS_PER_LOOK, SECOND));
      return undefined;
    };
    return (await this.waiters.until(workflowId, watch, attempt)) ?? look();
  }

  private async read(workflowId: string): Promise<Run> {
    const [run] = await this.reader.read([workflowId], true);
    if (!run) throw noSuchWorkflow(workflowId);
    return run;
  }

  private async blockIn(run: Run, refs: readonly string[]): Promise<Block | undefined> {
    const childIds: string[] = [];
    for (const task of run.tasks.values()) {
      const isUntimedWait = shownTypeOf(task) === 'WAIT' && task.dueAt === undefined;
      if (isOpen(task) ? isUntimedWait : refs.includes(referenceOf(task))) return { run, task };
      if (isOpen(task) && task.childId) childIds.push(task.childId);
    }
    for (const child of await this.reader.read(childIds, true)) {
      const block = await this.blockIn(child, refs);
      if (block) return block;
    }
    return undefined;
  }
}
