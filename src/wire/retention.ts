/** Requests and replies of the routes under /api/retention. Times are epoch milliseconds, and so are durations. */

import { z } from 'zod';
import { listOf } from './collections.js';
import { flag, instant, integer, name, plainText, withoutNulls } from './fields.js';
import { pageOf } from './replies.js';

const MAX_RULES = 200;
export const MAX_RETENTION_DAYS = 36_500;
const MAX_KEEP_LATEST = 5000;

export const FINISHED_STATUSES = ['COMPLETED', 'FAILED', 'TERMINATED', 'TIMED_OUT'] as const;
export type FinishedStatus = (typeof FINISHED_STATUSES)[number];

const finishedStatus = z.enum(FINISHED_STATUSES, `must be one of ${FINISHED_STATUSES.join(', ')}`);
const dayRange = `must be a number of days from 0 to ${MAX_RETENTION_DAYS}`;

const retentionRule = z
  .strictObject({
    workflow: name.describe('A glob over workflow names: `*`, `?`, `[a-z]` and `{one,other}`'),
    statuses: listOf(finishedStatus)
      .min(1, 'an empty list matches nothing; leave it out to match every finished status')
      .max(16)
      .optional(),
    days: z
      .number(dayRange)
      .min(0, dayRange)
      .max(MAX_RETENTION_DAYS, dayRange)
      .optional()
      .describe('Days to keep a workflow after its end. The default is `retention-days`'),
    keepLatest: integer(0, MAX_KEEP_LATEST)
      .optional()
      .describe('For each workflow name, this many of the latest runs stay at any age'),
  })
  .meta({ id: 'RetentionRule' });
export type RetentionRule = z.output<typeof retentionRule>;

/** The reply of GET /rules. */
export const retentionRules = z.array(retentionRule);
/** The body of PUT /rules. */
export const rulesRequest = listOf(withoutNulls(retentionRule)).max(MAX_RULES, `must list at most ${MAX_RULES} rules`);
/** The reply of PUT /rules. */
export const savedRules = z.object({ rules: retentionRules, warnings: z.array(z.string()) }).meta({ id: 'SavedRules' });
export type SavedRules = z.output<typeof savedRules>;

export const rulePreview = z
  .object({
    newlyDeletable: z
      .int()
      .describe('Stored workflows that these rules would let the cleaner delete, and the saved rules keep'),
    byWorkflow: z.array(z.object({ workflowName: z.string(), count: z.int() })).describe('The 100 names with the most'),
    examined: z.int(),
    incomplete: z.string().optional().describe('Why the true numbers may be higher. Absent when they are exact'),
    warnings: z.array(z.string()).describe('Those that a save would give'),
  })
  .meta({ id: 'RulePreview' });
export type RulePreview = z.output<typeof rulePreview>;

export const workflowParams = z.object({ workflowId: name });

/** The body of PUT /holds/{workflowId}. A repeat without a reason keeps the stored one. */
export const holdRequest = withoutNulls(z.object({ reason: plainText(2000).optional() })).optional();
export const hold = z
  .object({
    workflowId: z.string(),
    workflowName: z.string(),
    reason: z.string(),
    createTime: z.int(),
    createdBy: z.string(),
  })
  .meta({ id: 'Hold' });
export type Hold = z.output<typeof hold>;
/** GET /holds answers an array, newest first. */
export const holdsQuery = z.object({ start: integer(0, 1e9).default(0), size: integer(1, 10_000).default(1000) });

/**
 * A `family-` reason lies with another member of the family. `changed`: it was in use as it was about to go.
 * `unconfirmed`: deleting it would exceed the dry run that the pass confirms.
 * `index-only`: Conductor has archived it, and has no other copy than the one in its index.
 */
const KEEP_REASONS = [
  'running',
  'held',
  'young',
  'latest',
  'family-running',
  'family-held',
  'family-young',
  'family-latest',
  'changed',
  'unconfirmed',
  'index-only',
  'family-index-only',
] as const;
export type KeepReason = (typeof KEEP_REASONS)[number];

/** PARTIAL: some workflows, or index entries, failed to go. STOPPED: on request, or by a shutdown or a lost lock. INTERRUPTED: its node died. */
const PASS_STATES = ['RUNNING', 'COMPLETED', 'PARTIAL', 'FAILED', 'STOPPED', 'INTERRUPTED'] as const;
export type PassState = (typeof PASS_STATES)[number];

const counts = { deleted: z.int(), wouldDelete: z.int(), kept: z.int(), failed: z.int() };

export const passReport = z
  .object({
    id: z.string(),
    state: z.enum(PASS_STATES),
    dryRun: z.boolean(),
    trigger: z.enum(['cron', 'request']),
    actor: z.string(),
    address: z.string().optional(),
    confirms: z.string().optional().describe('The id of the dry run that it confirms'),
    fingerprint: z.string().optional().describe('The same for passes under the same rules and settings'),
    startTime: z.int(),
    endTime: z.int().optional(),
    asOf: z.int().optional().describe('The time at which ages are measured, if it is not `startTime`'),
    cutOff: z.int().describe('Only workflows that ended by this time are examined'),
    examined: z.int().describe('Candidates examined so far'),
    expected: z.int().optional().describe('An estimate of how many candidates there are, for showing progress'),
    ...counts,
    missing: z.int().describe('Listed by the index, but no longer in the store'),
    leftInIndex: z
      .object({ workflows: z.int(), tasks: z.int() })
      .optional()
      .describe("Entries of deleted workflows that Conductor's index still lists. Absent when there are none"),
    keptByReason: z.partialRecord(z.enum(KEEP_REASONS), z.int()),
    byWorkflow: z.array(z.object({ workflowName: z.string(), ...counts })).describe('The first 1,000 workflow names'),
    examples: z
      .array(
        z.object({
          workflowId: z.string(),
          workflowName: z.string().optional(),
          reason: z.enum([...KEEP_REASONS, 'failed', 'missing']),
          message: z.string(),
        }),
      )
      .describe('The first 20 workflows that stayed, for each reason'),
    capped: z.boolean().describe('A bucket reached `max-iterations-per-day`; the next pass goes on from there'),
    outOfReach: z.array(z.string()).describe('What this pass could not see, in sentences'),
    warnings: z.array(z.string()).optional(),
    error: z.string().optional().describe('Why it ended early'),
  })
  .meta({ id: 'PassReport' });
export type PassReport = z.output<typeof passReport>;

/** POST /runs answers a report: 202, or 200 with `wait`. Unknown keys are refused, so that `dryrun` starts no real pass. */
export const runQuery = z
  .strictObject({
    dryRun: flag.default(false),
    wait: flag.default(false),
    confirm: name
      .optional()
      .describe('The id of a recent dry run. The pass uses its time and rules, and deletes no more than it showed'),
  })
  .refine(({ dryRun, confirm }) => !dryRun || confirm === undefined, {
    path: ['confirm'],
    message: 'starts a real pass, so leave out dryRun',
  });
/** Likewise, `{"dryRun": true}` in the body must not pass for a real run. */
export const runBody = z.strictObject({}, 'takes no body; dryRun and wait go in the query').nullish();
/** GET /runs answers an array of reports, newest first. */
export const runsQuery = z.object({ start: integer(0, 1e9).default(0), size: integer(1, 200).default(50) });
export const runParams = z.object({ id: name });

export const auditEntry = z
  .object({
    id: z.int().describe('Counts up with each deletion'),
    workflowId: z.string(),
    workflowName: z.string(),
    correlationId: z.string().optional(),
    schedule: z.string().optional().describe('The schedule that started it'),
    status: z.string(),
    endTime: z.int(),
    rootWorkflowId: z.string().describe('The topmost workflow that was deleted with it, or itself'),
    deletedAt: z.int(),
    by: z.enum(['cleaner', 'request', 'erasure']),
    actor: z.string().describe('The key id that asked for the delete or the pass; empty if there is none'),
    address: z.string().optional().describe("That caller's IP address"),
    passId: z.string().optional().describe('The id of the pass, or of the erasure'),
    reason: z.string().optional().describe('The reason given for an erasure'),
    rule: z.string().optional().describe('The rule under which it had expired, in words'),
    archive: z.string().optional().describe('The file that holds its copy'),
    archiveSha256: z.string().optional().describe('The SHA-256 of that file, in hex'),
  })
  .meta({ id: 'AuditEntry' });
export type AuditEntry = z.output<typeof auditEntry>;

export const auditQuery = z.object({
  workflowId: name.optional(),
  workflowName: name.optional(),
  correlationId: plainText(2000).optional(),
  schedule: name.optional(),
  passId: name.optional(),
  by: auditEntry.shape.by.optional(),
  actor: name.optional(),
  from: instant.optional().describe('Deleted at or after'),
  to: instant.optional().describe('Deleted at or before'),
  beforeId: integer(1, Number.MAX_SAFE_INTEGER)
    .optional()
    .describe('Only entries with a lower `id`: pages that new deletions do not shift'),
  start: integer(0, 1e9).default(0),
  size: integer(0, 1000).default(100),
});
export type AuditQuery = z.output<typeof auditQuery>;
/** Newest first. */
export const auditPage = pageOf(auditEntry);

export const backlog = z
  .object({
    countedAt: z.int(),
    total: z.int().describe('Finished workflows'),
    pastCutOff: z.int().describe('Those old enough to be looked at; rules, holds and families may keep some'),
    atLeast: z.boolean().optional().describe('The index cannot count them all, so the true numbers may be higher'),
    buckets: z
      .array(z.object({ fromDays: z.number(), toDays: z.number().optional(), count: z.int(), pastCutOff: z.boolean() }))
      .describe('By age, youngest first. The last has no `toDays`, and the cut-off is always an edge'),
  })
  .meta({ id: 'Backlog' });
export type Backlog = z.output<typeof backlog>;

export const retentionStatus = z
  .object({
    settings: z.object({
      enabled: z.boolean(),
      cron: z.string(),
      zoneId: z.string(),
      retentionDays: z.number(),
      catchUpDays: z.int(),
      sweepOlder: z.boolean(),
      batchSize: z.int(),
      batchPause: z.int(),
      maxIterationsPerDay: z.int(),
      lockType: z.string(),
      lockLeaseTime: z.int(),
      archiveDirectory: z.string().optional(),
      archiveUrl: z.string().optional(),
      archiveEndpoint: z.string().optional(),
      auditRetentionDays: z.number(),
    }),
    cutOff: z.int(),
    cutOffDays: z.number().describe('The shortest retention of any rule'),
    nextRunTime: z.int().optional().describe('Absent while the cleaner is off, or its cron is `-`'),
    lastRun: passReport.optional().describe('The latest pass, dry or real, which may still be running'),
    backlog: backlog.optional().describe('Absent while it cannot be counted; a warning says why'),
    warnings: z.array(z.string()),
  })
  .meta({ id: 'RetentionStatus' });
export type RetentionStatus = z.output<typeof retentionStatus>;
