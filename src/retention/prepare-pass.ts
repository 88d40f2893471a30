/** Decides the time and the cut-off that a pass goes by, and for a confirmed pass its limit. */

import { randomUUID } from 'node:crypto';
import type { ClockGuard, ClockReading } from '../common/clock-guard.js';
import type { PassReport } from '../wire/retention.js';
import { Allowance, confirmableDryRun, fingerprintOf } from './confirmation.js';
import type { JudgeContext } from './judge.js';
import { Rules } from './rules.js';
import type { PassStart } from './tally.js';

export type PassRequest = Pick<PassReport, 'dryRun' | 'trigger' | 'actor' | 'address' | 'confirms'>;

/** Only a pass that somebody asked for goes by a clock that has just jumped. */
function timeFor(
  { trigger }: PassRequest,
  { now, trustedNow, warning }: ClockReading,
): Pick<PassStart, 'asOf' | 'warnings'> {
  if (warning === undefined) return {};
  if (trigger === 'cron') return { asOf: trustedNow, warnings: [warning] };
  const manual = `This pass was started by hand, so it does count that time: it takes now to be ${new Date(now).toISOString()}.`;
  return { warnings: [`${warning} ${manual}`] };
}

export async function preparePass(
  { settings, stores, index, clockGuard }: JudgeContext & { clockGuard: ClockGuard },
  request: PassRequest,
): Promise<{ start: PassStart; allowance?: Allowance }> {
  const reading = await clockGuard.read();
  const { rules, revision } = await stores.rules.readWithRevision();
  const fingerprint = fingerprintOf(revision, settings);
  const dryRun =
    request.confirms && (await confirmableDryRun(stores.passes, request.confirms, fingerprint, reading.now));
  const time = { startTime: reading.now, ...timeFor(request, reading), ...(dryRun && { asOf: dryRun.startTime }) };
  const cutOff = new Rules(rules, settings.retentionDays).cutOffAt(time.asOf ?? time.startTime);
  const unswept = `Workflows more than ${settings.catchUpDays} days past the cut-off, since sweep-older is off`;
  const archiveGaps = (settings.archiveUrl ?? settings.archiveDirectory) ? (index.archiveGaps ?? []) : [];
  const outOfReach = [...index.outOfReach, ...archiveGaps, ...(settings.sweepOlder ? [] : [unswept])];
  return {
    start: { id: randomUUID(), ...request, ...time, cutOff, fingerprint, outOfReach },
    allowance: dryRun ? new Allowance(dryRun) : undefined,
  };
}
