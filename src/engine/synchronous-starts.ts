/** Waits for a workflow until it ends, stops at an untimed WAIT, or finishes a named task; its descendants count too. */

import { type Clock, SECOND } from '../common/clock.js';
import type { ExecutionReply, ReturnStrategy } from '../wire/workflow-requests.js';
import type { Execution } from './model/execution.js';
import { isOpen, referenceOf, type TaskState } from './model/state.js';
import { shownTypeOf } from './model/task-types.js';
import { taskView, workflowView } from './model/views.js';
import { noSuchWorkflow } from './running/unit-of-work.js';
import type { Waiters, WaitLimit } from './running/waiters.js';
import type { WorkflowReader } from './store.js';

/** Each check reads the whole workflow, so a large one is checked less often than it changes. */
const SLEEP_TO_READ_RATIO = 4;

export interface WaitOptions extends WaitLimit {
  requestId: string;
  untilRefs: readonly string[];
  returnStrategy: ReturnStrategy;
}

interface Block {
  execution: Execution;
  task: TaskState;
}

type Subject = Omit<
  ExecutionReply,
  'responseType' | 'requestId' | 'targetWorkflowId' | 'targetWorkflowStatus' | 'signalTimeout'
>;

function workflowSubject(execution: Execution): Subject {
  const { workflowId, correlationId, status, input, output, variables, tasks, priority, ...view } =
    workflowView(execution);
  const { createdBy, createTime, updateTime, reasonForIncompletion } = view;
  const state = { status, reasonForIncompletion, input, output, variables, tasks };
  return { workflowId, correlationId, priority, createdBy, createTime, updateTime, ...state };
}

function taskSubject({ execution, task }: Block): Subject {
  const view = taskView(execution, task);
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

function replyOf(
  target: Execution,
  block: Block | undefined,
  { requestId, returnStrategy }: WaitOptions,
): ExecutionReply {
  const wantsTask = returnStrategy === 'BLOCKING_TASK' || returnStrategy === 'BLOCKING_TASK_INPUT';
  const shown = block && returnStrategy === 'BLOCKING_WORKFLOW' ? block.execution : target;
  return {
    responseType: wantsTask && !block ? 'TARGET_WORKFLOW' : returnStrategy,
    requestId,
    targetWorkflowId: target.workflow.id,
    targetWorkflowStatus: target.workflow.status,
    signalTimeout: !block && target.workflow.endTime === undefined,
    ...(wantsTask && block ? taskSubject(block) : workflowSubject(shown)),
  };
}

export class SynchronousStarts {
  constructor(
    private readonly reader: WorkflowReader,
    private readonly waiters: Waiters,
    private readonly wallClock: Clock,
  ) {}

  /** On timeout, returns the workflow's current state. */
  async watch(workflowId: string, watch: WaitOptions): Promise<ExecutionReply> {
    const check = async (): Promise<ExecutionReply> => {
      const target = await this.read(workflowId);
      return replyOf(target, await this.blockIn(target, watch.untilRefs), watch);
    };
    const attempt = async (): Promise<ExecutionReply | undefined> => {
      const began = this.wallClock.now();
      const reply = await check();
      if (!reply.signalTimeout) return reply;
      await this.wallClock.sleep(Math.min((this.wallClock.now() - began) * SLEEP_TO_READ_RATIO, SECOND));
      return undefined;
    };
    return (await this.waiters.until(workflowId, watch, attempt)) ?? check();
  }

  private async read(workflowId: string): Promise<Execution> {
    const [execution] = await this.reader.read([workflowId], true);
    if (!execution) throw noSuchWorkflow(workflowId);
    return execution;
  }

  private async blockIn(execution: Execution, refs: readonly string[]): Promise<Block | undefined> {
    const childIds: string[] = [];
    for (const task of execution.tasks.values()) {
      const isUntimedWait = shownTypeOf(task) === 'WAIT' && task.dueAt === undefined;
      if (isOpen(task) ? isUntimedWait : refs.includes(referenceOf(task))) return { execution, task };
      if (isOpen(task) && task.childId) childIds.push(task.childId);
    }
    for (const child of await this.reader.read(childIds, true)) {
      const block = await this.blockIn(child, refs);
      if (block) return block;
    }
    return undefined;
  }
}
