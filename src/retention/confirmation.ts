/** A pass that confirms a dry run: when it is refused, and how much it may delete. */

import { createHash } from 'node:crypto';
import { MINUTE } from '../common/clock.js';
import { Conflict, NotFound } from '../common/errors.js';
import type { PassReport } from '../wire/retention.js';
import type { Member } from './history.js';
import type { RetentionSettings } from './settings.js';
import type { PassStore } from './stores.js';
import { MAX_NAMES } from './tally.js';

const CONFIRM_WITHIN_MINUTES = 15;

/** Differs after any change to the rules, or to a setting that decides what a pass deletes or keeps a copy of. */
export function fingerprintOf(rulesRevision: number, settings: RetentionSettings): string {
  const { retentionDays, catchUpDays, sweepOlder, batchSize, maxIterationsPerDay } = settings;
  const archive = settings.archiveUrl ?? settings.archiveDirectory;
  const basis = [rulesRevision, retentionDays, catchUpDays, sweepOlder, batchSize, maxIterationsPerDay, archive];
  return createHash('sha256').update(JSON.stringify(basis)).digest('hex').slice(0, 16);
}

export const passNotFound = (id: string): NotFound => new NotFound(`Pass '${id}' not found`);

/** Call it under the cleaner's lock. */
export async function confirmableDryRun(
  passes: PassStore,
  id: string,
  fingerprint: string,
  now: number,
): Promise<PassReport> {
  const dryRun = await passes.find(id);
  if (!dryRun) throw passNotFound(id);
  const refusal = (cause: string): Conflict => new Conflict(`${cause}. Nothing was deleted. Start a new dry run`);
  const { state, startTime, endTime = 0 } = dryRun;
  if (!dryRun.dryRun) throw refusal(`Pass '${id}' was not a dry run`);
  if (state !== 'COMPLETED' && state !== 'PARTIAL') throw refusal(`The dry run did not finish: it is ${state}`);
  if (dryRun.fingerprint !== fingerprint)
    throw refusal("The rules or the cleaner's settings have changed since the dry run");
  if (now < startTime - MINUTE) throw refusal('The clock has been set back since the dry run');
  if (now - endTime > CONFIRM_WITHIN_MINUTES * MINUTE)
    throw refusal(`The dry run is over ${CONFIRM_WITHIN_MINUTES} minutes old`);
  const later = await passes.realPassesAfter(id);
  if (later.some((pass) => pass.confirms === id)) throw refusal('The dry run has been confirmed already');
  if (later.some((pass) => pass.deleted > 0 || pass.capped || pass.state === 'INTERRUPTED')) {
    throw refusal('Another pass has run since the dry run');
  }
  return dryRun;
}

/** Keeps a confirmed pass within what its dry run showed, in all and for each workflow name. */
export class Allowance {
  private total: number;
  private readonly byName: Map<string, number>;
  /** For a name that the report does not list, which may be only because its list was full. */
  private readonly unlisted: number;

  constructor({ wouldDelete, byWorkflow }: PassReport) {
    this.total = wouldDelete;
    this.byName = new Map(byWorkflow.map((counts) => [counts.workflowName, counts.wouldDelete]));
    this.unlisted = byWorkflow.length < MAX_NAMES ? 0 : Infinity;
  }

  covers(members: readonly Member[]): boolean {
    const left = new Map<string, number>();
    for (const { workflowName } of members)
      left.set(workflowName, (left.get(workflowName) ?? this.leftFor(workflowName)) - 1);
    return members.length <= this.total && [...left.values()].every((count) => count >= 0);
  }

  spend(members: readonly Member[]): void {
    this.total -= members.length;
    for (const { workflowName } of members) this.byName.set(workflowName, this.leftFor(workflowName) - 1);
  }

  private leftFor(workflowName: string): number {
    return this.byName.get(workflowName) ?? this.unlisted;
  }
}
