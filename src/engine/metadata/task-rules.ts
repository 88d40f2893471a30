/**
 * The required fields of each task type. These are Conductor's rules, so a definition saved here can be saved there.
 */

import { Script } from 'node:vm';
import { type FieldProblem, messageOf } from '../../common/errors.js';
import type { JsonObject } from '../../common/json.js';
import type { WorkflowTask } from '../../wire/definitions.js';
import { waitProblems } from '../wait-time.js';

/** `input` is the task's parameters over its definition's template. Paths are relative to the task. */
type Rule = (task: WorkflowTask, input: JsonObject) => FieldProblem[];

const TERMINATION_STATUSES = ['COMPLETED', 'FAILED', 'TERMINATED'];

const unless = (holds: boolean, path: string, message: string): FieldProblem[] => (holds ? [] : [{ path, message }]);

function required(task: WorkflowTask, ...fields: string[]): FieldProblem[] {
  return fields.flatMap((field) => unless(task[field] !== undefined, field, `is required for a ${task.type} task`));
}

function requiredInput(task: WorkflowTask, input: JsonObject, ...anyOf: [string, ...string[]]): FieldProblem[] {
  const given = anyOf.some((key) => Object.hasOwn(input, key));
  return unless(given, 'inputParameters', `needs ${anyOf.join(' or ')} for a ${task.type} task`);
}

function hasCases(task: WorkflowTask): FieldProblem[] {
  return unless(Object.keys(task.decisionCases).length > 0, 'decisionCases', 'must have at least one case');
}

/** The script is only compiled, never run. */
function syntaxProblems(path: string, script: string | undefined): FieldProblem[] {
  try {
    new Script(script ?? '');
    return [];
  } catch (error) {
    return [{ path, message: `is not valid JavaScript: ${messageOf(error).slice(0, 200)}` }];
  }
}

const switchRule: Rule = (task) => [
  ...required(task, 'evaluatorType', 'expression'),
  ...hasCases(task),
  ...(task.evaluatorType === 'javascript' ? syntaxProblems('expression', task.expression) : []),
];

const decisionRule: Rule = (task) => [
  ...(task.caseExpression === undefined
    ? required(task, 'caseValueParam')
    : syntaxProblems('caseExpression', task.caseExpression)),
  ...hasCases(task),
];

const loopRule: Rule = (task) => [
  ...required(task, 'loopCondition'),
  ...unless(task.loopOver.length > 0, 'loopOver', 'must list at least one task'),
];

const dynamicForkRule: Rule = (task) => {
  if (Object.hasOwn(task.inputParameters, 'forkTaskInputs')) return [];
  if (task.dynamicForkJoinTasksParam === undefined) {
    return required(task, 'dynamicForkTasksParam', 'dynamicForkTasksInputParamName');
  }
  return unless(
    task.dynamicForkTasksParam === undefined && task.dynamicForkTasksInputParamName === undefined,
    'dynamicForkJoinTasksParam',
    'cannot be combined with dynamicForkTasksParam or dynamicForkTasksInputParamName',
  );
};

const terminateRule: Rule = ({ optional, inputParameters: { terminationStatus } }) => [
  ...unless(!optional, 'optional', 'a TERMINATE task cannot be optional'),
  ...unless(
    TERMINATION_STATUSES.some((status) => status === terminationStatus),
    'inputParameters.terminationStatus',
    `must be one of ${TERMINATION_STATUSES.join(', ')}`,
  ),
];

const RULES = new Map<string, Rule>([
  ['SWITCH', switchRule],
  ['DECISION', decisionRule],
  ['DO_WHILE', loopRule],
  ['FORK_JOIN', (task) => unless(task.forkTasks.length > 0, 'forkTasks', 'must list at least one branch')],
  ['FORK_JOIN_DYNAMIC', dynamicForkRule],
  ['DYNAMIC', (task) => required(task, 'dynamicTaskNameParam')],
  ['SUB_WORKFLOW', (task) => required(task, 'subWorkflowParam')],
  ['TERMINATE', terminateRule],
  ['WAIT', (task) => waitProblems(task.inputParameters)],
  ['HTTP', (task, input) => requiredInput(task, input, 'http_request', 'uri')],
  ['JSON_JQ_TRANSFORM', (task, input) => requiredInput(task, input, 'queryExpression')],
  ['EVENT', (task) => required(task, 'sink')],
  ['KAFKA_PUBLISH', (task, input) => requiredInput(task, input, 'kafka_request')],
]);

export function problemsOfTask(task: WorkflowTask, inputTemplate: JsonObject | undefined): FieldProblem[] {
  return RULES.get(task.type)?.(task, { ...inputTemplate, ...task.inputParameters }) ?? [];
}
