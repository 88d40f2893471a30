/** `downbeat cleanup erase`: removes a person's workflows for good, and lists where their data may remain. */

import type { Command } from 'commander';
import { type ErasureReport, erasureReport, type Remainder } from '../../../wire/erasure.js';
import { withExamples } from '../../action.js';
import { understand } from '../../client/api.js';
import { actOnServer } from '../../client/connect.js';
import { EXIT, Failure } from '../../failure.js';
import { askToGoOn, canAsk } from '../../terminal/ask.js';
import type { Host } from '../../terminal/host.js';
import type { Terminal } from '../../terminal/terminal.js';
import { counted } from '../../terminal/wording.js';

/** The kinds for which a workflow that was asked for still exists. */
const NOT_ERASED: readonly Remainder['kind'][] = ['running', 'held', 'polled', 'changed', 'failed'];

interface EraseOptions {
  reason: string;
  correlationId?: string;
  dryRun?: boolean;
  yes?: boolean;
}

export function defineErase(command: Command, host: Host): void {
  command
    .description(
      'Delete finished workflows without archiving them, and clear their data from records, history and alerts',
    )
    .argument('[workflow-ids...]')
    .option('--correlation-id <id>', 'erase every workflow with this correlation id')
    .requiredOption('--reason <text>', 'kept in the audit, so leave personal data out')
    .option('--dry-run', 'only show what would be erased')
    .option('-y, --yes', 'do not ask');
  withExamples(command, 'cleanup erase --correlation-id customer-42 --reason "request 2027-014" --dry-run');
  actOnServer(command, host, async ({ api, terminal }) => {
    const { reason, correlationId, dryRun, yes } = command.opts<EraseOptions>();
    const workflowIds = command.args.length > 0 ? command.args : undefined;
    if ((workflowIds === undefined) === (correlationId === undefined)) {
      throw new Failure(EXIT.invalid, 'give either workflow ids or --correlation-id');
    }
    const body = { reason, workflowIds, correlationId };
    const send = async (query: { dryRun?: boolean }): Promise<ErasureReport> =>
      understand(erasureReport, await api.call('POST', '/retention/erasures', { query, body }));
    if (!dryRun && !yes && canAsk(host)) {
      const shown = await send({ dryRun: true });
      if (!terminal.wantsJson) showErasure(terminal, shown);
      const count = counted(shown.wouldErase + shown.deletedEarlier, 'workflow');
      await askToGoOn(host, `Erase ${count}${shown.more ? ' or more' : ''}? This cannot be undone.`);
    }
    const report = await send({ dryRun });
    terminal.report(report, () => showErasure(terminal, report));
    if (dryRun) return;
    if (report.more) throw new Failure(EXIT.conflict, 'more workflows remain; run the command again');
    if (NOT_ERASED.some((kind) => report.notReachedByKind[kind])) {
      throw new Failure(EXIT.conflict, 'some workflows were not erased; the report says why');
    }
    if (report.notReachedByKind['not-found']) throw new Failure(EXIT.notFound, 'some of the ids were not found');
  });
}

function showErasure(terminal: Terminal, report: ErasureReport): void {
  const { dryRun, notReached } = report;
  terminal.facts({
    Erasure: dryRun ? 'dry run' : report.id,
    [dryRun ? 'Would erase' : 'Erased']: counted(report.wouldErase + report.erased, 'stored workflow'),
    'Deleted earlier': report.deletedEarlier || undefined,
    [dryRun ? 'Would clear' : 'Cleared']: counted(report.recordsCleared, 'schedule record'),
  });
  if (notReached.length > 0) {
    terminal.line();
    terminal.table(
      ['NOT REACHED', 'ID', 'DETAIL'],
      notReached.map(({ kind, id, message }) => [kind, id, message]),
      '',
    );
  }
  const total = Object.values(report.notReachedByKind).reduce((sum, count) => sum + count, 0);
  if (total > notReached.length) terminal.note(`${total - notReached.length} more are not listed.`);
  if (dryRun && report.more) terminal.warn('More workflows match than one erasure takes, so it must be repeated.');
  for (const warning of report.warnings) terminal.warn(warning);
}
