/** Compiles the definition that a start request names. The result is cached until a definition that it uses changes. */

import { createHash } from 'node:crypto';
import { stringifyJson } from '../../common/json.js';
import { allTasks, type TaskDef, taskDef, type WorkflowDef, type WorkflowTask } from '../../wire/definitions.js';
import type { StartWorkflowRequest } from '../../wire/start-request.js';
import type { Catalog } from '../metadata/catalog.js';
import { noSuchDefinition } from '../metadata/metadata-service.js';
import { readWorkflowDef } from '../metadata/validation.js';
import { CompiledDefinition, withTaskDefs } from '../model/compiled-definition.js';
import { checkRunnable } from '../model/task-types.js';

interface Cached {
  compiled: CompiledDefinition;
  taskDefs: [name: string, definition: TaskDef | undefined][];
}

const cache = new WeakMap<WorkflowDef, Cached>();

const FOR_WORKERS = taskDef.parse({ name: 'unregistered' });
const FOR_OTHERS: TaskDef = { ...FOR_WORKERS, retryCount: 0, responseTimeoutSeconds: 0 };

function withAllTaskDefs(definition: WorkflowDef, catalog: Catalog): WorkflowDef {
  for (const task of allTasks(definition.tasks)) checkRunnable(task);
  const find = ({ name, type }: WorkflowTask): TaskDef =>
    catalog.task(name) ?? { ...(type === 'SIMPLE' ? FOR_WORKERS : FOR_OTHERS), name };
  return { ...definition, tasks: withTaskDefs(definition.tasks, find) };
}

function compileRegistered(registered: WorkflowDef, catalog: Catalog): CompiledDefinition {
  const known = cache.get(registered);
  if (known?.taskDefs.every(([name, definition]) => catalog.task(name) === definition)) return known.compiled;
  const definition = withAllTaskDefs(registered, catalog);
  const compiled = new CompiledDefinition(
    definition,
    createHash('sha256').update(stringifyJson(definition)).digest('base64url').slice(0, 22),
  );
  const names = new Set(allTasks(registered.tasks).map(({ name }) => name));
  cache.set(registered, { compiled, taskDefs: [...names].map((name) => [name, catalog.task(name)]) });
  return compiled;
}

/** Refuses an unknown workflow, a faulty inline definition, and a type of task that the engine does not run. */
export function compileFor(
  { name, version, workflowDef }: Pick<StartWorkflowRequest, 'name' | 'version' | 'workflowDef'>,
  catalog: Catalog,
): CompiledDefinition {
  if (workflowDef) return new CompiledDefinition(withAllTaskDefs(readWorkflowDef(workflowDef, catalog), catalog));
  const registered = catalog.workflow(name, version);
  if (!registered) throw noSuchDefinition('workflow', name, version);
  return compileRegistered(registered, catalog);
}
