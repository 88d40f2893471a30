/** The cleaner's replies, laid out for people. */

import type { LegalHold, WorkflowRetention } from '../../../wire/legal-holds.js';
import type { Page } from '../../../wire/replies.js';
import type { AuditEntry, Hold, PassReport, RetentionStatus } from '../../../wire/retention.js';
import type { Terminal } from '../../terminal/terminal.js';
import { counted, timeIfSet } from '../../terminal/wording.js';

function outcomeOf(pass: PassReport): string {
  const gone = pass.dryRun ? `${pass.wouldDelete} would be deleted` : `${pass.deleted} deleted`;
  return `${pass.state}${pass.dryRun ? ' (dry run)' : ''}: ${gone}, ${pass.kept} kept, ${pass.failed} failed`;
}

export function showPass(terminal: Terminal, pass: PassReport): void {
  terminal.facts({
    Pass: pass.id,
    Outcome: outcomeOf(pass),
    'Cut-off': timeIfSet(pass.cutOff),
    'Kept as': Object.entries(pass.keptByReason)
      .map(([reason, count]) => `${reason} ${count}`)
      .join(', '),
    Missing: pass.missing || undefined,
  });
  if (pass.byWorkflow.length > 0) {
    const rows = pass.byWorkflow.map((of) => [
      of.workflowName,
      pass.dryRun ? of.wouldDelete : of.deleted,
      of.kept,
      of.failed,
    ]);
    terminal.line();
    terminal.table(['WORKFLOW', pass.dryRun ? 'WOULD DELETE' : 'DELETED', 'KEPT', 'FAILED'], rows, '');
  }
  for (const { reason, workflowId, message } of pass.examples) {
    if (reason === 'failed') terminal.warn(`${workflowId}: ${message}`);
  }
  for (const sentence of [...(pass.warnings ?? []), ...pass.outOfReach]) terminal.warn(sentence);
  if (pass.capped) terminal.warn('the pass reached max-iterations-per-day; the next one goes on from there');
}

export function showStatus(terminal: Terminal, status: RetentionStatus): void {
  const { settings, lastRun, backlog } = status;
  terminal.facts({
    Cleaner: settings.enabled ? 'on' : 'off',
    Cron: settings.cron === '-' ? 'none: manual passes only' : `${settings.cron} (${settings.zoneId})`,
    Retention: counted(settings.retentionDays, 'day'),
    'Cut-off': timeIfSet(status.cutOff),
    Archive: settings.archiveUrl ?? settings.archiveDirectory ?? 'none',
    Lock: settings.lockType,
    'Next pass': timeIfSet(status.nextRunTime, settings.zoneId),
    'Last pass': lastRun ? `${timeIfSet(lastRun.startTime, settings.zoneId)} ${outcomeOf(lastRun)}` : 'none',
    Backlog:
      backlog &&
      `${backlog.atLeast ? 'at least ' : ''}${backlog.pastCutOff} of ${counted(backlog.total, 'finished workflow')} past the cut-off`,
  });
  if (backlog && backlog.total > 0) {
    const rows = backlog.buckets.map(({ fromDays, toDays, count, pastCutOff }) => [
      toDays === undefined ? `over ${fromDays}` : `${fromDays} to ${toDays}`,
      count,
      pastCutOff ? 'yes' : 'no',
    ]);
    terminal.line();
    terminal.table(['AGE IN DAYS', 'WORKFLOWS', 'PAST THE CUT-OFF'], rows, '');
  }
  for (const warning of status.warnings) terminal.warn(warning);
}

export function showHolds(terminal: Terminal, holds: readonly Hold[]): void {
  const rows = holds.map((hold) => [
    hold.workflowId,
    hold.workflowName,
    timeIfSet(hold.createTime),
    hold.createdBy || undefined,
    hold.reason,
  ]);
  terminal.table(['WORKFLOW ID', 'WORKFLOW', 'SINCE', 'BY', 'REASON'], rows, 'No holds.');
}

export function showAudit(terminal: Terminal, { totalHits, results }: Page<AuditEntry>): void {
  const rows = results.map((entry) => [
    timeIfSet(entry.deletedAt),
    entry.workflowId,
    entry.workflowName,
    entry.status,
    entry.actor ? `${entry.by} (${entry.actor})` : entry.by,
    entry.rule ?? entry.reason,
    entry.archive,
  ]);
  terminal.table(['DELETED', 'WORKFLOW ID', 'WORKFLOW', 'STATUS', 'BY', 'WHY', 'ARCHIVE'], rows, 'No deletions.');
  if (results.length < totalHits) terminal.note(`${results.length} of ${totalHits}; --limit and --skip show others.`);
}

export function showLegalHolds(terminal: Terminal, holds: readonly LegalHold[]): void {
  const conditionsOf = ({ workflowIds, correlationId, workflow, schedule, from, to }: LegalHold): string => {
    const ids = workflowIds && (workflowIds.length === 1 ? workflowIds[0] : counted(workflowIds.length, 'id'));
    return Object.entries({ ids, correlationId, workflow, schedule, from: timeIfSet(from), to: timeIfSet(to) })
      .flatMap(([key, value]) => (value === undefined ? [] : `${key}=${value}`))
      .join(' ');
  };
  const rows = holds.map((hold) => [
    hold.name,
    conditionsOf(hold),
    timeIfSet(hold.createTime),
    hold.createdBy || undefined,
    hold.reason,
  ]);
  terminal.table(['NAME', 'CONDITIONS', 'SINCE', 'BY', 'REASON'], rows, 'No named holds.');
}

export function showWorkflowRetention(terminal: Terminal, retention: WorkflowRetention): void {
  const { holds, rule, expiresAt, expiresWith, keptAsLatest, automatic } = retention;
  terminal.facts({
    Rule: rule,
    Expires: timeIfSet(expiresAt) ?? 'not before its whole family has finished',
    'Kept for': expiresWith && `its relative ${expiresWith}`,
    'Kept as': keptAsLatest ? 'one of the latest runs, at any age' : undefined,
    Cleaner: automatic ? undefined : 'does not run by itself',
  });
  const rows = holds.map((hold) => [hold.name, hold.workflowId, timeIfSet(hold.createTime), hold.reason]);
  if (rows.length > 0) terminal.line();
  terminal.table(['HOLD', 'ON WORKFLOW', 'SINCE', 'REASON'], rows, 'No holds.');
}
