/** Finds the blueprint that a start request asks for. One is made anew only when a definition in it has changed. */

import { createHash } from 'node:crypto';
import { stringifyJson } from '../../common/json.js';
import { allTasks, type TaskDef, taskDef, type WorkflowDef, type WorkflowTask } from '../../wire/definitions.js';
import type { StartWorkflowRequest } from '../../wire/start-request.js';
import type { Catalog } from '../metadata/catalog.js';
import { noSuchDefinition } from '../metadata/metadata-service.js';
import { readWorkflowDef } from '../metadata/validation.js';
import { Blueprint, withTaskDefs } from '../model/blueprint.js';
import { checkRunnable } from '../model/task-types.js';

interface Made {
  blueprint: Blueprint;
  taskDefs: [name: string, definition: TaskDef | undefined][];
}

const made = new WeakMap<WorkflowDef, Made>();

const FOR_WORKERS = taskDef.parse({ name: 'unregistered' });
const FOR_OTHERS: TaskDef = { ...FOR_WORKERS, retryCount: 0, responseTimeoutSeconds: 0 };

function completed(definition: WorkflowDef, catalog: Catalog): WorkflowDef {
  for (const task of allTasks(definition.tasks)) checkRunnable(task);
  const find = ({ name, type }: WorkflowTask): TaskDef =>
    catalog.task(name) ?? { ...(type === 'SIMPLE' ? FOR_WORKERS : FOR_OTHERS), name };
  return { ...definition, tasks: withTaskDefs(definition.tasks, find) };
}

function registeredBlueprint(registered: WorkflowDef, catalog: Catalog): Blueprint {
  const known = made.get(registered);
  if (known?.taskDefs.every(([name, definition]) => catalog.task(name) === definition)) return known.blueprint;
  const definition = completed(registered, catalog);
  const blueprint = new Blueprint(
    definition,
    createHash('sha256').update(stringifyJson(definition)).digest('base64url').slice(0, 22),
  );
  const names = new Set(allTasks(registered.tasks).map(({ name }) => name));
  made.set(registered, { blueprint, taskDefs: [...names].map((name) => [name, catalog.task(name)]) });
  return blueprint;
}

/** Refuses an unknown workflow, a faulty inline definition, and a type of task that the engine does not run. */
export function blueprintFor(
  { name, version, workflowDef }: Pick<StartWorkflowRequest, 'name' | 'version' | 'workflowDef'>,
  catalog: Catalog,
): Blueprint {
  if (workflowDef) return new Blueprint(completed(readWorkflowDef(workflowDef, catalog), catalog));
  const registered = catalog.workflow(name, version);
  if (!registered) throw noSuchDefinition('workflow', name, version);
  return registeredBlueprint(registered, catalog);
}
