/** The routes that read the archive. */

import type { ArchiveReader } from '../../retention/archive/archive-reader.js';
import { workflowParams } from '../../wire/retention.js';
import * as wire from '../../wire/retention-archive.js';
import type { Routes } from '../api.js';
import { callerGone } from '../caller-gone.js';

const tags = ['Retention'];

export function archiveRoutes(reader: ArchiveReader): Routes {
  return (api) => {
    api.get(
      '/api/retention/archive/:workflowId',
      {
        schema: {
          operationId: 'getArchivedWorkflow',
          summary: 'Reads a deleted workflow from the archive. Answers 410 if it was erased',
          tags,
          params: workflowParams,
          response: { 200: wire.archivedWorkflow },
        },
      },
      ({ params }, reply) => reader.workflow(params.workflowId, callerGone(reply)),
    );
    api.get(
      '/api/retention/archive-check',
      {
        schema: {
          operationId: 'verifyArchive',
          summary: 'Checks archive files against the audit, oldest first, for up to ten seconds in each call',
          tags,
          querystring: wire.archiveCheckQuery,
          response: { 200: wire.archiveCheck },
        },
      },
      ({ query }, reply) => reader.verify(query.after, callerGone(reply)),
    );
  };
}
