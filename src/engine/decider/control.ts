/** Pause, resume, terminate and skip. Each validates before it changes anything. */

import { Conflict, InvalidInput, NotFound } from '../../common/errors.js';
import type { JsonObject } from '../../common/json.js';
import { isFork } from '../model/compiled-definition.js';
import type { Execution } from '../model/execution.js';
import type { Decider } from './decider.js';

export function wrongStatus({ workflow }: Execution, act: string): Conflict {
  return new Conflict(`Workflow ${workflow.id} is ${workflow.status}, so it cannot be ${act}`);
}

export function pause({ execution }: Decider): void {
  if (execution.workflow.endTime !== undefined) throw wrongStatus(execution, 'paused');
  execution.workflow.status = 'PAUSED';
  execution.touch().retimed = true;
}

export function resume({ execution, now }: Decider): void {
  if (execution.workflow.status !== 'PAUSED') throw wrongStatus(execution, 'resumed');
  execution.workflow.status = 'RUNNING';
  execution.workflow.revivedTime = now;
  execution.touch().retimed = true;
}

/** Does nothing to a workflow that has already failed, timed out or been terminated. */
export function terminate(decider: Decider, reason: string | undefined, startsFailureWorkflow = false): void {
  const { workflow } = decider.execution;
  if (workflow.status === 'COMPLETED') throw wrongStatus(decider.execution, 'terminated');
  if (workflow.endTime === undefined) decider.end({ status: 'TERMINATED', reason, requested: !startsFailureWorkflow });
}

/** Marks a step SKIPPED before it is scheduled. This applies to every loop iteration. */
export function skip({ execution, now }: Decider, ref: string, input: JsonObject, output: JsonObject): void {
  const { workflow, compiled } = execution;
  const step = compiled.step(ref);
  if (workflow.endTime !== undefined) throw wrongStatus(execution, 'changed');
  if (!step) throw new NotFound(`Workflow ${workflow.id} has no task ${ref}`);
  if (execution.latest(ref) || step === compiled.firstOf(compiled.definition.tasks)) {
    throw new Conflict(`Task ${ref} has been scheduled already, so it cannot be skipped`);
  }
  if (isFork(step) || step.task.type === 'JOIN') {
    throw InvalidInput.at('taskReferenceName', 'a fork or a join cannot be skipped; skip the tasks of its branches');
  }
  if (execution.tasks.size === 0)
    throw new Conflict(`Workflow ${workflow.id} has not scheduled its first task yet. Try again`);
  const seq = ++workflow.lastSeq;
  execution.add({ seq, step, status: 'SKIPPED', scheduledTime: now, endTime: now, executed: true, input, output });
}
