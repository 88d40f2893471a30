/** Workflow and task definitions, with Conductor's defaults. Fields that Downbeat does not use are kept and echoed. */

import { z } from 'zod';
import { isJsonObject } from '../common/json.js';
import { dictionaryOf, listOf } from './collections.js';
import { flag, integer, jsonObject, name, plainText, taskName, withoutNulls } from './fields.js';

const MAX_TASKS_IN_DEFINITION = 10_000;

const TOO_MANY_TASKS = `must hold at most ${MAX_TASKS_IN_DEFINITION} tasks, nested ones included`;
const JAVA_INT = 2 ** 31 - 1;
/** Clients spell "for ever" as a huge number; this one still fits a date when it is turned into milliseconds. */
const MAX_SECONDS = 100_000_000_000;

export const definitionVersion = integer(0, JAVA_INT);
const count = integer(0, JAVA_INT);
const seconds = integer(0, MAX_SECONDS);
const prose = z.string().max(1_000_000, 'must be at most 1,000,000 characters');
const names = listOf(prose).default([]);
const parameters = jsonObject.default({});

const authorship = {
  description: prose.optional(),
  ownerEmail: prose.optional(),
  createTime: z.number().optional(),
  updateTime: z.number().optional(),
  createdBy: prose.optional(),
  updatedBy: prose.optional(),
};

const taskDefFields = z.looseObject({
  name: taskName,
  ...authorship,
  retryCount: count.default(3),
  retryLogic: z.enum(['FIXED', 'LINEAR_BACKOFF', 'EXPONENTIAL_BACKOFF']).default('FIXED'),
  retryDelaySeconds: seconds.default(60),
  backoffScaleFactor: count.default(1),
  maxRetryDelaySeconds: seconds.optional(),
  backoffJitterMs: count.optional(),
  timeoutPolicy: z.enum(['RETRY', 'TIME_OUT_WF', 'ALERT_ONLY']).default('TIME_OUT_WF'),
  timeoutSeconds: seconds.default(0),
  responseTimeoutSeconds: seconds.default(3600),
  pollTimeoutSeconds: seconds.optional(),
  totalTimeoutSeconds: seconds.default(0),
  inputKeys: names,
  outputKeys: names,
  inputTemplate: parameters,
  concurrentExecLimit: count.optional(),
  rateLimitPerFrequency: count.default(0),
  rateLimitFrequencyInSeconds: seconds.default(1),
});
export const taskDef = withoutNulls(taskDefFields).meta({ id: 'TaskDef' });
export type TaskDef = z.output<typeof taskDef>;

const subWorkflowParam = withoutNulls(
  z.looseObject({
    /** May be an expression. */
    name: plainText(1000).optional(),
    version: definitionVersion.optional(),
    taskToDomain: dictionaryOf(name, plainText(1000)).optional(),
    /** A definition, or an expression that gives one; it is read when the task starts. */
    workflowDefinition: z.union([jsonObject, z.string()]).optional(),
    idempotencyKey: prose.optional(),
    idempotencyStrategy: z.enum(['FAIL', 'RETURN_EXISTING', 'FAIL_ON_RUNNING']).optional(),
    priority: z.union([z.number(), z.string()]).optional(),
  }),
);

/** The fields of a task that hold no further tasks. */
const ownFields = z.looseObject({
  name: taskName,
  taskReferenceName: name,
  /** Conductor takes a type that it does not know for a worker's task, so this is no enumeration. */
  type: name.default('SIMPLE'),
  description: prose.optional(),
  inputParameters: parameters,
  optional: flag.default(false),
  permissive: flag.default(false),
  asyncComplete: flag.default(false),
  startDelay: seconds.default(0),
  retryCount: count.optional(),
  taskDefinition: taskDef.optional(),
  evaluatorType: prose.optional(),
  expression: prose.optional(),
  caseValueParam: prose.optional(),
  caseExpression: prose.optional(),
  dynamicTaskNameParam: prose.optional(),
  dynamicForkTasksParam: prose.optional(),
  dynamicForkTasksInputParamName: prose.optional(),
  dynamicForkJoinTasksParam: prose.optional(),
  joinOn: names,
  loopCondition: prose.optional(),
  items: prose.optional(),
  subWorkflowParam: subWorkflowParam.optional(),
});

export interface WorkflowTask extends z.output<typeof ownFields> {
  decisionCases: Record<string, WorkflowTask[]>;
  defaultCase: WorkflowTask[];
  forkTasks: WorkflowTask[][];
  loopOver: WorkflowTask[];
}

const taskList: z.ZodType<WorkflowTask[]> = listOf(z.lazy(() => workflowTask)).max(MAX_TASKS_IN_DEFINITION, {
  error: TOO_MANY_TASKS,
  abort: true,
});

const workflowTaskFields = ownFields.extend({
  decisionCases: dictionaryOf(z.string(), taskList).default({}),
  defaultCase: taskList.default([]),
  forkTasks: listOf(taskList).default([]),
  loopOver: taskList.default([]),
});

/** An inline `taskDefinition` without a name takes its task's. */
function withDefinitionName(task: unknown): unknown {
  if (!isJsonObject(task) || !isJsonObject(task.taskDefinition) || task.taskDefinition.name) return task;
  return { ...task, taskDefinition: { ...task.taskDefinition, name: task.name } };
}

/** Nesting is bounded by that of the JSON which carries it. */
export const workflowTask: z.ZodType<WorkflowTask> = z
  .preprocess(withDefinitionName, withoutNulls(workflowTaskFields))
  .meta({ id: 'WorkflowTask' });

const workflowDefFields = z.looseObject({
  name,
  version: definitionVersion.default(1),
  ...authorship,
  tasks: taskList
    .refine((tasks) => tasks.length > 0, 'must list at least one task')
    .refine((tasks) => allTasks(tasks).length <= MAX_TASKS_IN_DEFINITION, TOO_MANY_TASKS),
  inputParameters: names,
  inputTemplate: parameters,
  outputParameters: parameters,
  variables: parameters,
  failureWorkflow: plainText(1000).optional(),
  failureWorkflowVersion: definitionVersion.optional(),
  schemaVersion: count.default(2),
  restartable: flag.default(true),
  workflowStatusListenerEnabled: flag.default(false),
  timeoutPolicy: z.enum(['TIME_OUT_WF', 'ALERT_ONLY']).default('ALERT_ONLY'),
  timeoutSeconds: seconds.default(0),
});
export const workflowDef = withoutNulls(workflowDefFields).meta({ id: 'WorkflowDef' });
export type WorkflowDef = z.output<typeof workflowDef>;

/** Fields of Conductor's definitions that have no schema here. They are stored and returned as they came. */
export const CONDUCTORS_KEYS = `accessPolicy baseType cacheConfig defaultExclusiveJoinTask enforceSchema
  executionNameSpace inputSchema isolationGroupId joinMode joinStatus maskedFields metadata onStateChange outputSchema
  overwriteTags ownerApp rateLimitConfig rateLimited runtimeMetadata scriptExpression sink tags
  taskStatusListenerEnabled workflowStatusListenerSink`.split(/\s+/);

const keysOf = ({ shape }: z.ZodObject): string[] => [...Object.keys(shape), ...CONDUCTORS_KEYS];
export const DEFINITION_KEYS = {
  taskDef: keysOf(taskDefFields),
  workflowTask: keysOf(workflowTaskFields),
  workflowDef: keysOf(workflowDefFields),
};

/** The lists of tasks directly inside a task, each with its path from that task. Only those that its type runs. */
export function branchesOf(task: WorkflowTask): [path: string, tasks: WorkflowTask[]][] {
  switch (task.type) {
    case 'SWITCH':
    case 'DECISION':
      return [
        ...Object.entries(task.decisionCases).map(([key, tasks]): [string, WorkflowTask[]] => [
          `decisionCases.${key}`,
          tasks,
        ]),
        ['defaultCase', task.defaultCase],
      ];
    case 'FORK_JOIN':
      return task.forkTasks.map((tasks, index) => [`forkTasks.${index}`, tasks]);
    case 'DO_WHILE':
      return [['loopOver', task.loopOver]];
    default:
      return [];
  }
}

/** The tasks and all that are nested in them, each before its children. */
export function allTasks(tasks: readonly WorkflowTask[]): WorkflowTask[] {
  return tasks.flatMap((task) => [task, ...branchesOf(task).flatMap(([, branch]) => allTasks(branch))]);
}

export interface PlacedTask {
  task: WorkflowTask;
  /** Such as `tasks.2.loopOver.0`. */
  path: string;
  previous: WorkflowTask | undefined;
  next: WorkflowTask | undefined;
  inLoop: boolean;
}

/** As `allTasks`, with each task's position. */
export function placedTasks(tasks: readonly WorkflowTask[], listPath = 'tasks', inLoop = false): PlacedTask[] {
  return tasks.flatMap((task, index) => {
    const path = `${listPath}.${index}`;
    const nested = branchesOf(task).flatMap(([branch, children]) =>
      placedTasks(children, `${path}.${branch}`, inLoop || task.type === 'DO_WHILE'),
    );
    return [{ task, path, previous: tasks[index - 1], next: tasks[index + 1], inLoop }, ...nested];
  });
}
