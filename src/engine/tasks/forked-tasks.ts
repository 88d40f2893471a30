/** The three ways in which a dynamic fork's input may list its tasks. */

import { z } from 'zod';
import { InvalidInput } from '../../common/errors.js';
import { isJsonObject, type JsonObject } from '../../common/json.js';
import { listOf } from '../../wire/collections.js';
import { type WorkflowTask, workflowTask } from '../../wire/definitions.js';
import { jsonObject, parseInput, withoutNulls } from '../../wire/fields.js';
import { isSystemType } from '../model/task-types.js';
import { parameter } from './evaluators.js';

const MAX_FORK_WIDTH = 10_000;

const forkList = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  listOf(item).max(MAX_FORK_WIDTH, `must list at most ${MAX_FORK_WIDTH} tasks`);

const overList = withoutNulls(
  z.object({
    forkTaskInputs: forkList(z.unknown()),
    forkTaskName: z.string().optional(),
    forkTaskType: z.string().default('SIMPLE'),
    forkTaskWorkflow: z.string().optional(),
    forkTaskWorkflowVersion: z.unknown().optional(),
  }),
);
const taskList = forkList(z.unknown());
const legacyList = z.object({ dynamicTasks: taskList });

/** Parsing a task is slow, so each is parsed only when asked for. Both may throw an InvalidInput. */
export interface ForkedTasks {
  refs: string[];
  taskAt(index: number): WorkflowTask;
}

function listed(items: unknown[], refKey: string, taskAt: ForkedTasks['taskAt']): ForkedTasks {
  const refs = items.map((item, index) => {
    const ref = isJsonObject(item) ? item[refKey] : undefined;
    return typeof ref === 'string' ? ref : taskAt(index).taskReferenceName;
  });
  return { refs, taskAt };
}

/** One task for each item. As in Conductor, an item may also set fields of its task, such as `retryCount`. */
function tasksOverList(fork: WorkflowTask, input: JsonObject, isFirstFork: boolean): ForkedTasks {
  const given = parseInput(overList, input);
  const { forkTaskType: type, forkTaskWorkflow: child } = given;
  const name = given.forkTaskName ?? (isSystemType(type) ? type : fork.taskReferenceName);
  const prefix = isFirstFork ? `_${name}_` : `_${fork.taskReferenceName}_${name}_`;
  const version = /^\d+$/.test(String(given.forkTaskWorkflowVersion)) ? given.forkTaskWorkflowVersion : undefined;
  const taskAt = (index: number): WorkflowTask => {
    const item = given.forkTaskInputs[index];
    const parameters = isJsonObject(item) ? item : { input: item };
    const { optional, permissive, retryCount, startDelay, asyncComplete, taskToDomain } = parameters;
    const fields = {
      name: child ?? name,
      type: child === undefined ? type : 'SUB_WORKFLOW',
      taskReferenceName: prefix + index,
      inputParameters: { ...parameters, __index: index },
      subWorkflowParam: child === undefined ? undefined : { name: child, version, taskToDomain },
    };
    const own = { optional, permissive, retryCount, startDelay, asyncComplete };
    const task =
      workflowTask.safeParse({ ...own, ...fields }).data ?? parseInput(workflowTask, fields, `forkTaskInputs.${index}`);
    return fork.optional ? { ...task, optional: true } : task;
  };
  return { refs: given.forkTaskInputs.map((_, index) => prefix + index), taskAt };
}

function tasksWithInputs(tasksKey: string, inputsKey: string, input: JsonObject): ForkedTasks {
  const inputs = parseInput(jsonObject, parameter(input, inputsKey), inputsKey);
  const items = parseInput(taskList, parameter(input, tasksKey), tasksKey);
  return listed(items, 'taskReferenceName', (index) => {
    const task = parseInput(workflowTask, items[index], `${tasksKey}.${index}`);
    const ref = task.taskReferenceName;
    const own = parseInput(jsonObject, parameter(inputs, ref) ?? {}, `${inputsKey}.${ref}`);
    return { ...task, inputParameters: { ...task.inputParameters, ...own } };
  });
}

function legacyTasks(key: string, input: JsonObject): ForkedTasks {
  const items = parseInput(legacyList, parameter(input, key), key).dynamicTasks;
  return listed(items, 'referenceName', (index) => {
    const path = `${key}.dynamicTasks.${index}`;
    const { taskName, referenceName, type, input: inputParameters } = parseInput(jsonObject, items[index], path);
    return parseInput(workflowTask, { name: taskName, taskReferenceName: referenceName, type, inputParameters }, path);
  });
}

/** Conductor puts the fork's reference into made-up references, except for a workflow's first dynamic fork. */
export function forkedTasks(fork: WorkflowTask, input: JsonObject, isFirstFork: boolean): ForkedTasks {
  const { dynamicForkTasksParam, dynamicForkTasksInputParamName = '', dynamicForkJoinTasksParam } = fork;
  if (Array.isArray(input.forkTaskInputs)) return tasksOverList(fork, input, isFirstFork);
  if (dynamicForkTasksParam) return tasksWithInputs(dynamicForkTasksParam, dynamicForkTasksInputParamName, input);
  if (dynamicForkJoinTasksParam) return legacyTasks(dynamicForkJoinTasksParam, input);
  throw InvalidInput.at('forkTaskInputs', 'must be a list');
}
