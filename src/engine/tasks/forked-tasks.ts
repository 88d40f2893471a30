/** The three ways in which a dynamic fork's input may list its tasks. */

import { z } from 'zod';
import { InvalidInput } from '../../common/errors.js';
import { isJsonObject, type JsonObject } from '../../common/json.js';
import { dictionaryOf, listOf } from '../../wire/collections.js';
import { type WorkflowTask, workflowTask } from '../../wire/definitions.js';
import { jsonObject, parseInput, withoutNulls } from '../../wire/fields.js';
import { isSystemType } from '../model/task-types.js';
import { parameter } from './evaluators.js';

export const MAX_FORK_WIDTH = 10_000;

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
const taskList = forkList(workflowTask);
const inputsByReference = dictionaryOf(z.string(), jsonObject.nullable());
const legacyList = z.object({ dynamicTasks: forkList(jsonObject) });

/** One task for each item. As in Conductor, an item may also set fields of its task, such as `retryCount`. */
function tasksOverList(fork: WorkflowTask, input: JsonObject, isFirstFork: boolean): WorkflowTask[] {
  const given = parseInput(overList, input);
  const { forkTaskType: type, forkTaskWorkflow: child } = given;
  const name = given.forkTaskName ?? (isSystemType(type) ? type : fork.taskReferenceName);
  const prefix = isFirstFork ? `_${name}_` : `_${fork.taskReferenceName}_${name}_`;
  const version = /^\d+$/.test(String(given.forkTaskWorkflowVersion)) ? given.forkTaskWorkflowVersion : undefined;
  return given.forkTaskInputs.map((item, index) => {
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
  });
}

function tasksWithInputs(tasksKey: string, inputsKey: string, input: JsonObject): WorkflowTask[] {
  const inputs = parseInput(inputsByReference, parameter(input, inputsKey), inputsKey);
  return parseInput(taskList, parameter(input, tasksKey), tasksKey).map((task) => {
    const own = Object.hasOwn(inputs, task.taskReferenceName) ? inputs[task.taskReferenceName] : {};
    return { ...task, inputParameters: { ...task.inputParameters, ...own } };
  });
}

function legacyTasks(key: string, input: JsonObject): WorkflowTask[] {
  return parseInput(legacyList, parameter(input, key), key).dynamicTasks.map((task, index) =>
    parseInput(
      workflowTask,
      { name: task.taskName, taskReferenceName: task.referenceName, type: task.type, inputParameters: task.input },
      `${key}.dynamicTasks.${index}`,
    ),
  );
}

/** Conductor puts the fork's reference into made-up references, except for a workflow's first dynamic fork. */
export function forkedTasks(fork: WorkflowTask, input: JsonObject, isFirstFork: boolean): WorkflowTask[] {
  const { dynamicForkTasksParam, dynamicForkTasksInputParamName = '', dynamicForkJoinTasksParam } = fork;
  if (Array.isArray(input.forkTaskInputs)) return tasksOverList(fork, input, isFirstFork);
  if (dynamicForkTasksParam) return tasksWithInputs(dynamicForkTasksParam, dynamicForkTasksInputParamName, input);
  if (dynamicForkJoinTasksParam) return legacyTasks(dynamicForkJoinTasksParam, input);
  throw InvalidInput.at('forkTaskInputs', 'must be a list');
}
