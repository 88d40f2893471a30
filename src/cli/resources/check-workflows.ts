/** Asks the engine about the workflow definitions that will change: only it knows its task types and expressions. */

import { allTasks, type TaskDef, type WorkflowDef, workflowDef } from '../../wire/definitions.js';
import { type Api, RefusedFields } from '../client/api.js';
import { inParallel } from '../client/in-parallel.js';
import { WORKFLOW_DEFINITIONS } from '../client/routes.js';
import { unlessNotFound } from '../failure.js';
import type { Findings } from './findings.js';
import { ofKind } from './kinds.js';
import type { Change } from './plan.js';

export async function checkWorkflows(api: Api, changes: readonly Change[], findings: Findings): Promise<void> {
  const changing = changes.filter(({ body }) => body).map(({ resource }) => resource);
  const newTasks = new Map(ofKind(changing, 'task').map(({ value }) => [value.name, value]));
  await inParallel(ofKind(changing, 'workflow'), async ({ value, entry }) => {
    try {
      await api.call('POST', `${WORKFLOW_DEFINITIONS}/validate`, { body: withTaskDefinitions(value, newTasks) });
    } catch (error) {
      if (!(error instanceof RefusedFields)) return unlessNotFound(error);
      const problems = error.problems.length > 0 ? error.problems : [{ path: '', message: error.message }];
      for (const problem of problems) findings.error(entry, problem);
    }
  });
}

/** A task may take required inputs from the template of a definition that is not saved yet. */
function withTaskDefinitions(definition: WorkflowDef, tasks: ReadonlyMap<string, TaskDef>): WorkflowDef {
  const copy = workflowDef.parse(definition);
  for (const task of allTasks(copy.tasks)) task.taskDefinition ??= tasks.get(task.name);
  return copy;
}
