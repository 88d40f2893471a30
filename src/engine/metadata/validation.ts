/** The checks of a definition that go beyond its shape. Saved and inline definitions get the same ones. */

import { type FieldProblem, InvalidInput } from '../../common/errors.js';
import { suggestion } from '../../common/suggest.js';
import { MAX_PROBLEMS_SHOWN } from '../../wire/collections.js';
import { type PlacedTask, placedTasks, type TaskDef, type WorkflowDef, workflowDef } from '../../wire/definitions.js';
import { parseInput } from '../../wire/fields.js';
import { taskDefProblems } from '../../wire/task-def-rules.js';
import { mistakesIn } from '../expressions/index.js';
import type { Catalog } from './catalog.js';
import { problemsOfTask } from './task-rules.js';

/** Their required inputs may come from a task definition that is saved later. */
const TAKE_TEMPLATES = ['HTTP', 'JSON_JQ_TRANSFORM', 'KAFKA_PUBLISH'];

type TaskDefs = Pick<Catalog, 'task'>;

function under(root: string, problems: FieldProblem[]): FieldProblem[] {
  return problems.map(({ path, message }) => ({ path: root ? `${root}.${path}` : path, message }));
}

function refuse(problems: FieldProblem[], root: string): void {
  if (problems.length > 0) throw new InvalidInput(under(root, problems.slice(0, MAX_PROBLEMS_SHOWN)));
}

function duplicateReferences(placed: PlacedTask[]): FieldProblem[] {
  const firstPaths = new Map<string, string>();
  return placed.flatMap(({ task: { taskReferenceName }, path }) => {
    const first = firstPaths.get(taskReferenceName);
    firstPaths.set(taskReferenceName, first ?? path);
    const message = `must be unique, but ${first} is also called "${taskReferenceName}"`;
    return first === undefined ? [] : [{ path: `${path}.taskReferenceName`, message }];
  });
}

/** Reports the paths that begin with something other than `workflow` or a task's reference. */
function referenceCheck(placed: PlacedTask[]): (root: string) => string | undefined {
  const roots = new Set(['workflow', ...placed.map(({ task }) => task.taskReferenceName)]);
  let reported = 0;
  return (root) => {
    if (roots.has(root) || ++reported > MAX_PROBLEMS_SHOWN) return undefined;
    return `no task has the reference "${root.slice(0, 255)}"; ${suggestion(root, roots)}`;
  };
}

/** Conductor checks only the outermost tasks, and definitions in use depend on that. */
function expressionProblems({ tasks }: WorkflowDef, placed: PlacedTask[]): FieldProblem[] {
  const checkRoot = referenceCheck(placed);
  return tasks.flatMap((task, index) => mistakesIn(task.inputParameters, `tasks.${index}.inputParameters`, checkRoot));
}

/** Likewise, a task inside a loop is not checked until it runs. */
function taskProblems(placed: PlacedTask[], taskDefs: TaskDefs): FieldProblem[] {
  return placed
    .filter(({ inLoop }) => !inLoop)
    .flatMap(({ task, path }) =>
      under(path, problemsOfTask(task, (task.taskDefinition ?? taskDefs.task(task.name))?.inputTemplate)),
    );
}

/** Throws an InvalidInput that names each field under `root`. */
export function checkWorkflowDef(definition: WorkflowDef, taskDefs: TaskDefs, root = ''): void {
  const placed = placedTasks(definition.tasks);
  const oldSchema = definition.schemaVersion === 2 ? [] : [{ path: 'schemaVersion', message: 'must be 2' }];
  refuse(
    [
      ...oldSchema,
      ...duplicateReferences(placed),
      ...taskProblems(placed, taskDefs),
      ...expressionProblems(definition, placed),
    ],
    root,
  );
}

/** Parses and checks a definition that arrives inside something else, such as a start request. */
export function readWorkflowDef(value: unknown, taskDefs: TaskDefs, root = 'workflowDef'): WorkflowDef {
  const definition = parseInput(workflowDef, value, root);
  checkWorkflowDef(definition, taskDefs, root);
  return definition;
}

export function checkTaskDef(definition: TaskDef, root = ''): void {
  refuse(taskDefProblems(definition), root);
}

/** The problems in the places that a save does not refuse: nested tasks and `outputParameters`. */
export function problemsFoundLater(definition: WorkflowDef): FieldProblem[] {
  const placed = placedTasks(definition.tasks);
  const outermost = new Set(definition.tasks);
  // A dynamic fork adds references that are not known yet.
  const checkRoot = placed.some(({ task }) => task.type === 'FORK_JOIN_DYNAMIC')
    ? () => undefined
    : referenceCheck(placed);
  const nested = placed.filter(({ task }) => !outermost.has(task));
  return [
    ...nested.flatMap(({ task, path }) => mistakesIn(task.inputParameters, `${path}.inputParameters`, checkRoot)),
    ...mistakesIn(definition.outputParameters, 'outputParameters', checkRoot),
    ...nested.flatMap(({ task, path, inLoop }) =>
      inLoop && !TAKE_TEMPLATES.includes(task.type) ? under(path, problemsOfTask(task, undefined)) : [],
    ),
  ].slice(0, MAX_PROBLEMS_SHOWN);
}
