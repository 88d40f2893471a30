/** Requests and replies of the routes that read the archive. */

import { z } from 'zod';
import { integer } from './fields.js';
import { auditEntry } from './retention.js';

export const archivedWorkflow = z
  .looseObject({ archived: auditEntry.describe('The audit entry of its deletion') })
  .describe('The workflow as GET /api/workflow/{workflowId} showed it. A task that had a log has it in `logs`.')
  .meta({ id: 'ArchivedWorkflow' });

export const archiveCheckQuery = z.object({
  after: integer(0, Number.MAX_SAFE_INTEGER).default(0).describe('The `next` of the previous reply'),
});

export const archiveCheck = z
  .object({
    files: z.array(z.string()).describe('The files that were read. The next reply may repeat some of them'),
    workflows: z.int().describe('Archived workflows that were checked'),
    withoutChecksum: z.int().describe('Those of them that were archived before checksums were recorded'),
    notArchived: z.int().describe('Deletions for which no copy was made'),
    problems: z.array(
      z.object({
        file: z.string(),
        kind: z.enum(['missing', 'damaged', 'altered', 'incomplete']),
        message: z.string(),
      }),
    ),
    next: z.int().optional().describe('Pass it as `after` to go on. Absent at the end of the audit'),
  })
  .meta({ id: 'ArchiveCheck' });
export type ArchiveCheck = z.output<typeof archiveCheck>;
