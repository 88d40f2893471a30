/**
 * Runs a definition with mocked results. Scripts and operators really run, but no task is queued for workers and no
 * HTTP request is sent. A test that runs out of mocks is returned in its current state, and then terminated.
 */

import { SECOND } from '../common/clock.js';
import type { StartWorkflowRequest } from '../wire/start-request.js';
import type { Workflow } from '../wire/workflow.js';
import type { Mocks, TaskMock } from '../wire/workflow-requests.js';
import type { Decider } from './decider/decider.js';
import { acceptReport } from './decider/replies.js';
import { checkTimeout } from './decider/timers.js';
import { isOpen, referenceOf, type TaskState } from './model/state.js';
import { workflowView } from './model/views.js';
import type { Commits } from './running/commits.js';
import type { UnitOfWork } from './running/unit-of-work.js';
import type { Waiters } from './running/waiters.js';
import { kindOf } from './tasks/kinds.js';
import type { WorkflowControl } from './workflow-control.js';

const TEST_TIMEOUT = 30 * SECOND;

/** How many of each list of mocks are used up. */
type Used = Map<readonly TaskMock[], number>;

function own<Value>(record: Record<string, Value>, task: TaskState): Value | undefined {
  const key = [referenceOf(task), task.step.ref].find((ref) => Object.hasOwn(record, ref));
  return key === undefined ? undefined : record[key];
}

/** The mock's times count as already elapsed, so a timeout that they exceed fires first. */
function applyMock(
  decider: Decider,
  task: TaskState,
  { status, output, executionTime, queueWaitTime }: TaskMock,
): void {
  const startTime = decider.now - executionTime;
  const scheduledTime = startTime - queueWaitTime;
  decider.execution.update(task, { scheduledTime, queuedAt: scheduledTime + executionTime, dueAt: undefined });
  checkTimeout(decider, task);
  if (isOpen(task)) decider.progress(task, { startTime });
  checkTimeout(decider, task);
  acceptReport(decider, task, { status, output });
}

/** Applies the next mock to each open task, in sub-workflows too. Returns whether the workflow can still progress. */
async function applyMocks(work: UnitOfWork, decider: Decider, mocks: Mocks | undefined, used: Used): Promise<boolean> {
  let isBusy =
    decider.execution.scripts.size > 0 || decider.execution.ended.size > 0 || decider.execution.tasks.size === 0;
  for (const task of [...decider.execution.pending]) {
    if (!isOpen(task) || task.awaits || kindOf(task).isControlFlow) continue;
    const list = (mocks && own(mocks.taskRefToMockOutput, task)) ?? [];
    const child = task.childId === undefined ? undefined : await work.find(task.childId);
    const mock = list[used.get(list) ?? 0];
    if (child)
      isBusy = (await applyMocks(work, child, mocks && own(mocks.subWorkflowTestRequest, task), used)) || isBusy;
    else if (mock) {
      used.set(list, (used.get(list) ?? 0) + 1);
      applyMock(decider, task, mock);
      isBusy = true;
    }
  }
  await work.settle(decider);
  return isBusy;
}

export class TestRuns {
  constructor(
    private readonly control: WorkflowControl,
    private readonly commits: Commits,
    private readonly waiters: Waiters,
  ) {}

  async run(request: StartWorkflowRequest, mocks: Mocks): Promise<Workflow> {
    const workflowId = await this.control.start({ ...request, idempotencyKey: undefined }, { isTest: true });
    let used: Used = new Map();
    await this.waiters.until(workflowId, { timeout: TEST_TIMEOUT }, async () => {
      const step = await this.commits.share({
        workflowId,
        async apply(work) {
          const decider = await work.get(workflowId);
          const nowUsed = new Map(used);
          const isBusy = await applyMocks(work, decider, mocks, nowUsed);
          return { used: nowUsed, isOver: !isBusy || decider.execution.workflow.endTime !== undefined };
        },
      });
      used = step.used;
      return step.isOver || undefined;
    });
    const shown = await this.commits.share({
      workflowId,
      apply: async (work) => workflowView((await work.get(workflowId)).execution),
    });
    await this.control.terminateIfRunning(workflowId, 'The test has ended');
    return shown;
  }
}
