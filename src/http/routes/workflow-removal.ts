/** Conductor's two deletes. They are ours on either engine, so that holds, the archive and the audit apply. */

import { z } from 'zod';
import type { ManualDelete } from '../../retention/manual-delete.js';
import { flag, name } from '../../wire/fields.js';
import { bulkOf, bulkReply } from '../../wire/replies.js';
import { workflowParams } from '../../wire/retention.js';
import { emptyReply, type Routes } from '../api.js';

const querystring = z.object({
  archiveWorkflow: flag.optional().describe('Has no effect: `archive-directory` and `archive-url` decide'),
});

export function workflowRemovalRoutes(manualDelete: ManualDelete): Routes {
  const tags = ['Workflows'];
  return (api) => {
    api.delete(
      '/api/workflow/:workflowId/remove',
      {
        schema: {
          operationId: 'removeWorkflow',
          summary: 'Deletes a finished workflow and its sub-workflows',
          tags,
          params: workflowParams,
          querystring,
          response: { 200: emptyReply },
        },
      },
      async ({ params, caller }, reply) => {
        await manualDelete.removeOne(params.workflowId, caller);
        return reply.send();
      },
    );
    api.delete(
      '/api/workflow/bulk/remove',
      {
        schema: {
          operationId: 'removeWorkflows',
          summary: 'Deletes finished workflows and their sub-workflows',
          tags,
          querystring,
          body: bulkOf(name),
          response: { 200: bulkReply },
        },
      },
      ({ body, caller }) => manualDelete.removeMany(body, caller),
    );
  };
}
