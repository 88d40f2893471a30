/** What the warnings need from the engine that will run a workflow: the built-in one, or an attached Conductor. */

import type { TaskDef, WorkflowDef } from '../wire/definitions.js';
import type { StartWorkflowRequest } from '../wire/start-request.js';
import type { Warning } from '../wire/warnings.js';

export interface EngineChecks {
  /** The latest version unless one is given. Undefined when it is not registered. Throws when the engine cannot say. */
  findWorkflow(name: string, version: number | undefined): Promise<Pick<WorkflowDef, 'tasks'> | undefined>;
  /** Why every start with this request would be refused. Its registered workflow is checked separately. */
  checkStart(request: StartWorkflowRequest): Promise<Warning[]>;
  /** Why these tasks cannot run: unsupported types, and secrets. */
  checkRunnable(definition: Pick<WorkflowDef, 'tasks'>): Warning[];
  /** What the engine ignores in a definition. */
  checkWorkflow(definition: WorkflowDef): Warning[];
  checkTask(definition: TaskDef): Warning[];
}
