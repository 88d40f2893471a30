/** What people do to a workflow that has not ended. Each refuses before it changes anything. */

import { Conflict, InvalidInput, NotFound } from '../../common/errors.js';
import type { JsonObject } from '../../common/json.js';
import { isFork } from '../model/blueprint.js';
import type { Run } from '../model/run.js';
import type { Decider } from './decider.js';

export function wrongStatus({ workflow }: Run, act: string): Conflict {
  return new Conflict(`Workflow ${workflow.id} is ${workflow.status}, so it cannot be ${act}`);
}

export function pause({ run }: Decider): void {
  if (run.workflow.endTime !== undefined) throw wrongStatus(run, 'paused');
  run.workflow.status = 'PAUSED';
  run.touch().retimed = true;
}

export function resume({ run, now }: Decider): void {
  if (run.workflow.status !== 'PAUSED') throw wrongStatus(run, 'resumed');
  run.workflow.status = 'RUNNING';
  run.workflow.revivedTime = now;
  run.touch().retimed = true;
}

/** One that has ended in any other way than COMPLETED stays as it is. */
export function terminate(decider: Decider, reason: string | undefined): void {
  const { workflow } = decider.run;
  if (workflow.status === 'COMPLETED') throw wrongStatus(decider.run, 'terminated');
  if (workflow.endTime === undefined) decider.end({ status: 'TERMINATED', reason, requested: true });
}

/** The step is passed over when its turn comes, in every iteration. */
export function skip({ run, now }: Decider, ref: string, input: JsonObject, output: JsonObject): void {
  const { workflow, blueprint } = run;
  const step = blueprint.step(ref);
  if (workflow.endTime !== undefined) throw wrongStatus(run, 'changed');
  if (!step) throw new NotFound(`Workflow ${workflow.id} has no task ${ref}`);
  if (run.latest(ref) || step === blueprint.firstOf(blueprint.definition.tasks)) {
    throw new Conflict(`Task ${ref} has been scheduled already, so it cannot be skipped`);
  }
  if (isFork(step) || step.task.type === 'JOIN') {
    throw InvalidInput.at('taskReferenceName', 'a fork or a join cannot be skipped; skip the tasks of its branches');
  }
  if (run.tasks.size === 0) throw new Conflict(`Workflow ${workflow.id} has not begun yet`);
  const seq = ++workflow.lastSeq;
  run.add({ seq, step, status: 'SKIPPED', scheduledTime: now, endTime: now, executed: true, input, output });
}
