/** Takes workers' results and logs, and shows single tasks. */

import { InvalidInput, NotFound } from '../common/errors.js';
import type { JsonObject } from '../common/json.js';
import type { ReportedStatus, TaskLog, TaskResult } from '../wire/task-requests.js';
import type { Task } from '../wire/workflow.js';
import type { Decider } from './decider/decider.js';
import { acceptReport } from './decider/replies.js';
import type { Execution } from './model/execution.js';
import { parseTaskId, type TaskKey, taskIdOf } from './model/ids.js';
import { isOpen, referenceOf, type TaskState } from './model/state.js';
import { shownTypeOf } from './model/task-types.js';
import { taskView } from './model/views.js';
import type { Commits } from './running/commits.js';
import type { UnitOfWork } from './running/unit-of-work.js';
import type { Secrets } from './secrets/secrets.js';
import type { LogLine, WorkflowReader } from './store.js';
import { isForWorker } from './tasks/kinds.js';

const MAX_LOG_LINE_LENGTH = 100_000;

/** The queue that update-v2 polls next. */
export interface NextFrom {
  taskType: string;
  domain: string | undefined;
}

export interface UpdateByReference {
  workflowId: string;
  ref: string;
  status: ReportedStatus;
  output: JsonObject;
  workerId?: string;
}

const noSuchTask = (taskId: string): NotFound => new NotFound(`No such task: ${taskId}`);

function keyOf(taskId: string): TaskKey {
  const key = parseTaskId(taskId);
  if (!key) throw noSuchTask(taskId);
  return key;
}

function logLine(line: string, createdTime: number | undefined, now: number): LogLine {
  const shown = line.length > MAX_LOG_LINE_LENGTH ? `${line.slice(0, MAX_LOG_LINE_LENGTH)}… (cut)` : line;
  return { line: shown, createdTime: createdTime && Number.isSafeInteger(createdTime) ? createdTime : now };
}

/** The reference may be given with or without its iteration. */
function openTask(execution: Execution, ref: string): TaskState | undefined {
  const task = execution.latest(ref) ?? execution.latest(ref.replace(/__\d+$/, ''));
  return task && isOpen(task) && (task.step.ref === ref || referenceOf(task) === ref) ? task : undefined;
}

export class TaskUpdates {
  constructor(
    private readonly reader: WorkflowReader,
    private readonly commits: Commits,
    private readonly secrets: Secrets,
  ) {}

  async get(taskId: string): Promise<Task> {
    const key = keyOf(taskId);
    const execution = await this.reader.readWithTask(key);
    const task = execution?.task(key.seq);
    if (!execution || !task) throw noSuchTask(taskId);
    return taskView(execution, task);
  }

  /** A result for a task that has ended changes nothing but its log. */
  async update(result: TaskResult): Promise<NextFrom | undefined> {
    const { taskId, status, extendLease, outputData, reasonForIncompletion } = result;
    if (!status && !extendLease) throw InvalidInput.at('status', 'is required');
    return this.withTask(taskId, async (work, decider, task) => {
      const mask = this.secrets.maskFor(task);
      const lines = result.logs.map(({ log, createdTime }) => logLine(mask.text(log), createdTime, decider.now));
      if (lines.length > 0) await work.tx.addLogs(keyOf(taskId), lines);
      if (extendLease || !status) {
        if (isOpen(task)) decider.execution.update(task, { updateTime: decider.now });
        return undefined;
      }
      const { workerId, callbackAfterSeconds } = result;
      const [output, reason] = [mask.object(outputData), reasonForIncompletion && mask.text(reasonForIncompletion)];
      acceptReport(decider, task, { status, output, reason, workerId, callbackAfterSeconds });
      await work.settle(decider);
      return isOpen(task) || !isForWorker(task) ? undefined : { taskType: shownTypeOf(task), domain: task.domain };
    });
  }

  /** Merges into the task's output. Returns its id, or undefined when no such task is open. */
  updateByReference({ workflowId, ref, status, output, workerId }: UpdateByReference): Promise<string | undefined> {
    const { secrets } = this;
    return this.commits.share({
      workflowId,
      async apply(work) {
        const decider = await work.get(workflowId);
        const task = openTask(decider.execution, ref);
        if (!task) return undefined;
        acceptReport(decider, task, {
          status,
          output: { ...task.output, ...secrets.maskFor(task).object(output) },
          workerId,
        });
        await work.settle(decider);
        return taskIdOf(workflowId, task.seq);
      },
    });
  }

  async addLog(taskId: string, line: string): Promise<void> {
    await this.withTask(taskId, (work, { now }, task) =>
      work.tx.addLogs(keyOf(taskId), [logLine(this.secrets.maskFor(task).text(line), undefined, now)]),
    );
  }

  async logs(taskId: string): Promise<TaskLog[]> {
    const key = parseTaskId(taskId);
    const lines = key ? await this.reader.logs(key) : [];
    return lines.map(({ line, createdTime }) => ({ log: line, taskId, createdTime }));
  }

  private withTask<Result>(
    taskId: string,
    act: (work: UnitOfWork, decider: Decider, task: TaskState) => Promise<Result>,
  ): Promise<Result> {
    const { workflowId, seq } = keyOf(taskId);
    return this.commits.share({
      workflowId,
      async apply(work) {
        const decider = await work.find(workflowId);
        const task = decider?.execution.task(seq);
        if (!decider || !task) throw noSuchTask(taskId);
        return act(work, decider, task);
      },
    });
  }
}
