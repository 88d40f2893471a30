/** The attached server's workflows, as the cleaner reads and deletes them. */

import type { JsonObject } from '../common/json.js';
import type { IndexEntries, IndexQueue, RemoteWorkflows } from '../retention/history.js';
import { isSearchable, type Search, unlessUnsupported } from './search.js';
import type { Workflows } from './workflows.js';

export class CleanedWorkflows implements RemoteWorkflows {
  constructor(
    private readonly workflows: Workflows,
    private readonly search: Search,
    readonly indexQueue: IndexQueue,
    private readonly deletesIndexOnly: boolean,
  ) {}

  getWorkflow(workflowId: string): Promise<JsonObject | undefined> {
    return this.workflows.withTasks(workflowId);
  }

  getTaskLog(taskId: string): Promise<JsonObject[]> {
    return this.workflows.taskLog(taskId);
  }

  deleteWorkflow(workflowId: string): Promise<void> {
    return this.workflows.remove(workflowId);
  }

  /**
   * Conductor serves a workflow from its index when the store lacks it, but a task only ever from the store. For a
   * workflow without tasks, only the mark on its index entry can tell.
   */
  async isIndexOnly({ workflowId, taskIds: [taskId] }: IndexEntries): Promise<boolean> {
    if (this.deletesIndexOnly) return false;
    if (taskId !== undefined) return !(await this.workflows.hasTask(taskId));
    if (!isSearchable(workflowId)) return false;
    const marked = await this.search.listedWorkflows([workflowId], 'archived:true').catch(unlessUnsupported);
    return marked?.length === 1;
  }
}
