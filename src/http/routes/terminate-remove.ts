/** Conductor's deletes that terminate first. They are ours like the plain ones, so that holds and the audit apply. */

import { z } from 'zod';
import type { Caller } from '../../common/caller.js';
import type { ManualDelete } from '../../retention/manual-delete.js';
import type { WorkflowStarter } from '../../scheduler/workflow-starter.js';
import { flag, name, plainText } from '../../wire/fields.js';
import { bulkOf, bulkReply, inBulk } from '../../wire/replies.js';
import { workflowParams } from '../../wire/retention.js';
import { emptyReply, type Routes } from '../api.js';

const querystring = z.object({
  reason: plainText(2000).default('Terminated to be deleted'),
  archiveWorkflow: flag.optional().describe('Has no effect: `archive-directory` and `archive-url` decide'),
});

export function terminateRemoveRoutes(engine: Pick<WorkflowStarter, 'terminate'>, manualDelete: ManualDelete): Routes {
  const terminateAndRemove = async (workflowId: string, reason: string, caller: Caller): Promise<void> => {
    await manualDelete.refuseIfHeld(workflowId);
    await engine.terminate(workflowId, reason);
    await manualDelete.removeOne(workflowId, caller);
  };
  const tags = ['Workflows'];
  return (api) => {
    api.delete(
      '/api/workflow/:workflowId/terminate-remove',
      {
        schema: {
          operationId: 'terminateAndRemoveWorkflow',
          summary: 'Terminates a workflow unless it is held, and deletes it with its sub-workflows',
          tags,
          params: workflowParams,
          querystring,
          response: { 200: emptyReply },
        },
      },
      async ({ params, query, caller }, reply) => {
        await terminateAndRemove(params.workflowId, query.reason, caller);
        return reply.send();
      },
    );
    api.delete(
      '/api/workflow/bulk/terminate-remove',
      {
        schema: {
          operationId: 'terminateAndRemoveWorkflows',
          summary: 'Terminates the workflows that are not held, and deletes them with their sub-workflows',
          tags,
          querystring,
          body: bulkOf(name),
          response: { 200: bulkReply },
        },
      },
      ({ body, query, caller }) => inBulk(body, (id) => terminateAndRemove(id, query.reason, caller)),
    );
  };
}
