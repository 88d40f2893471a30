/** Every type of task that the engine runs. A new one is a file here, a line below, and a name in task-types.ts. */

import type { TaskState } from '../model/state.js';
import { isSystemType, type SystemType } from '../model/task-types.js';
import { decision } from './decision.js';
import { doWhile } from './do-while.js';
import { dynamic } from './dynamic.js';
import { exclusiveJoin } from './exclusive-join.js';
import { forkJoin } from './fork-join.js';
import { forkJoinDynamic } from './fork-join-dynamic.js';
import { http } from './http.js';
import { human } from './human.js';
import { inline } from './inline.js';
import { join } from './join.js';
import { jsonJqTransform } from './json-jq-transform.js';
import { lambda } from './lambda.js';
import { noop } from './noop.js';
import { setVariable } from './set-variable.js';
import { simple } from './simple.js';
import { startWorkflow } from './start-workflow.js';
import { subWorkflow } from './sub-workflow.js';
import { switchKind } from './switch.js';
import type { TaskKind } from './task-kind.js';
import { terminate } from './terminate.js';
import { wait } from './wait.js';

const KINDS: Record<SystemType, TaskKind> = {
  DECISION: decision,
  DO_WHILE: doWhile,
  DYNAMIC: dynamic,
  EXCLUSIVE_JOIN: exclusiveJoin,
  FORK_JOIN: forkJoin,
  FORK_JOIN_DYNAMIC: forkJoinDynamic,
  HTTP: http,
  HUMAN: human,
  INLINE: inline,
  JOIN: join,
  JSON_JQ_TRANSFORM: jsonJqTransform,
  LAMBDA: lambda,
  NOOP: noop,
  SET_VARIABLE: setVariable,
  START_WORKFLOW: startWorkflow,
  SUB_WORKFLOW: subWorkflow,
  SWITCH: switchKind,
  TERMINATE: terminate,
  WAIT: wait,
};

export function kindOfType(type: string): TaskKind {
  return isSystemType(type) ? KINDS[type] : simple;
}

export function kindOf({ chosen, step }: TaskState): TaskKind {
  return kindOfType(chosen ?? step.task.type);
}

export function isForWorker(task: TaskState): boolean {
  return kindOf(task) === simple;
}
