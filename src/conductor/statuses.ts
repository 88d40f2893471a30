/** The statuses of many workflows, read from the attached server's store one by one, since its index may lag. */

import pLimit from 'p-limit';
import { Unavailable } from '../common/errors.js';
import type { WorkflowStatus } from '../wire/start-request.js';
import type { Workflows } from './workflows.js';

/** Half of the connections, so that one long list leaves room for another. */
const READS_AT_ONCE = 4;
const NO_WORKFLOW = '00000000-0000-0000-0000-000000000000';

/** One workflow that a working store cannot read may be running, and must not hold up the questions about the rest. */
async function statusOf(workflows: Workflows, workflowId: string): Promise<WorkflowStatus | undefined> {
  try {
    return (await workflows.outline(workflowId))?.status;
  } catch (error) {
    if (error instanceof Unavailable) throw error;
    await workflows.outline(NO_WORKFLOW); // Throws when the fault is the whole store's.
    return 'RUNNING';
  }
}

export async function readStatuses(workflows: Workflows, ids: readonly string[]): Promise<Map<string, WorkflowStatus>> {
  const statuses = new Map<string, WorkflowStatus>();
  const limit = pLimit(READS_AT_ONCE);
  const read = async (id: string): Promise<void> => {
    const status = await statusOf(workflows, id);
    if (status) statuses.set(id, status);
  };
  await Promise.all([...new Set(ids)].map((id) => limit(read, id))).finally(() => limit.clearQueue());
  return statuses;
}
