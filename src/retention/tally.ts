/** Keeps a pass's report up to date, in bounded memory. */

import type { PassReport } from '../wire/retention.js';
import type { LeftInIndex, Member } from './history.js';
import type { KeepCause } from './verdict.js';

export const MAX_NAMES = 1000;
const EXAMPLES_OF_EACH_REASON = 20;

type Example = PassReport['examples'][number];
type NameCounts = PassReport['byWorkflow'][number];

/** What is known of a pass when it begins. */
export type PassStart = Pick<
  PassReport,
  'id' | 'dryRun' | 'trigger' | 'actor' | 'startTime' | 'cutOff' | 'outOfReach'
> &
  Pick<PassReport, 'address' | 'asOf' | 'confirms' | 'fingerprint' | 'warnings'>;

export class Tally {
  readonly report: PassReport;
  private readonly byName = new Map<string, NameCounts>();
  private readonly examplesSeen = new Map<Example['reason'], number>();

  constructor(pass: PassStart) {
    this.report = {
      ...pass,
      state: 'RUNNING',
      examined: 0,
      deleted: 0,
      wouldDelete: 0,
      kept: 0,
      failed: 0,
      missing: 0,
      keptByReason: {},
      byWorkflow: [],
      examples: [],
      capped: false,
    };
  }

  went(members: readonly Member[]): void {
    for (const { workflowName } of members) this.count(this.report.dryRun ? 'wouldDelete' : 'deleted', workflowName);
  }

  kept({ workflowId, workflowName }: Member, { reason, message }: KeepCause): void {
    this.count('kept', workflowName);
    this.report.keptByReason[reason] = (this.report.keptByReason[reason] ?? 0) + 1;
    this.cite({ workflowId, workflowName, reason, message });
  }

  failed({ workflowId, workflowName }: { workflowId: string; workflowName?: string }, message: string): void {
    this.count('failed', workflowName);
    this.cite({ workflowId, workflowName, reason: 'failed', message });
  }

  missing(workflowId: string): void {
    this.report.missing++;
    this.cite({ workflowId, reason: 'missing', message: 'The index lists it, but the store does not have it' });
  }

  leftInIndex({ workflows, tasks, workflowIds }: LeftInIndex): void {
    if (workflows + tasks === 0) return;
    this.report.leftInIndex = { workflows, tasks };
    const warning =
      `Conductor's index still lists ${workflows} of the deleted workflows and ${tasks} of their tasks, and its API ` +
      "cannot remove them now. Its queue of index jobs may have overflowed: raise Conductor's asyncWorkerQueueSize " +
      `above the task count of the largest workflow. The log names them all; they include ${workflowIds.join(', ')}.`;
    this.report.warnings = [...(this.report.warnings ?? []), warning];
  }

  private count(outcome: Exclude<keyof NameCounts, 'workflowName'>, workflowName: string | undefined): void {
    this.report[outcome]++;
    if (workflowName === undefined) return;
    let counts = this.byName.get(workflowName);
    if (!counts && this.byName.size < MAX_NAMES) {
      counts = { workflowName, deleted: 0, wouldDelete: 0, kept: 0, failed: 0 };
      this.byName.set(workflowName, counts);
      this.report.byWorkflow.push(counts);
    }
    if (counts) counts[outcome]++;
  }

  private cite(example: Example): void {
    const seen = this.examplesSeen.get(example.reason) ?? 0;
    this.examplesSeen.set(example.reason, seen + 1);
    if (seen < EXAMPLES_OF_EACH_REASON) this.report.examples.push(example);
  }
}
