/** `downbeat cleanup audit`: one page as a table, or any number of entries as CSV or JSON Lines. */

import { once } from 'node:events';
import { type Command, Option } from 'commander';
import { stringify } from 'csv-stringify/sync';
import { instant, integer, parseInput } from '../../../wire/fields.js';
import { type AuditEntry, auditEntry, auditPage, auditQuery } from '../../../wire/retention.js';
import { withExamples } from '../../action.js';
import { type Api, type Query, understand } from '../../client/api.js';
import { actOnServer } from '../../client/connect.js';
import { EXIT, Failure } from '../../failure.js';
import type { Host, Output } from '../../terminal/host.js';
import { printable } from '../../terminal/printable.js';
import { showAudit } from './show.js';

const AUDIT = '/retention/audit';
const PAGE_SIZE = 1000;
const COLUMNS = Object.keys(auditEntry.shape);

export function defineAudit(command: Command, host: Host): void {
  command
    .description('Show what was deleted, when and by whom, newest first')
    .argument('[workflow-id]')
    .option('--workflow <name>', 'only workflows of this name')
    .option('--correlation-id <id>', 'only workflows with this correlation id')
    .option('--schedule <name>', 'only runs of this schedule')
    .option('--pass <id>', 'only what this pass or erasure deleted')
    .option('--from <time>', 'deleted at or after this time')
    .option('--to <time>', 'deleted at or before this time')
    .addOption(
      new Option('--format <format>', 'csv and jsonl write every matching entry').choices(['table', 'csv', 'jsonl']),
    )
    .option('--limit <number>', 'how many entries (default: 100 in a table)')
    .option('--skip <number>', 'skip this many entries first', '0');
  withExamples(
    command,
    'cleanup audit WORKFLOW_ID',
    'cleanup audit --from 2026-11-01T00:00:00Z --format csv > audit.csv',
  );
  actOnServer(command, host, async ({ api, terminal }) => {
    const { format = 'table', ...options } = command.opts<Record<string, string | undefined>>();
    const query = {
      workflowId: parseInput(auditQuery.shape.workflowId, command.args[0], 'workflow-id'),
      workflowName: options.workflow,
      correlationId: options.correlationId,
      schedule: options.schedule,
      passId: options.pass,
      from: parseInput(instant.optional(), options.from, '--from'),
      to: parseInput(instant.optional(), options.to, '--to'),
      start: parseInput(auditQuery.shape.start, options.skip, '--skip'),
    };
    if (format === 'table') {
      const reply = await api.get(AUDIT, {
        ...query,
        size: parseInput(auditQuery.shape.size, options.limit, '--limit'),
      });
      return terminal.report(reply, () => showAudit(terminal, understand(auditPage, reply)));
    }
    if (terminal.wantsJson) throw new Failure(EXIT.invalid, 'pass either --json or --format');
    const limit = parseInput(integer(0, Number.MAX_SAFE_INTEGER).default(Infinity), options.limit, '--limit');
    let isFirst = true;
    for await (const entries of pagesOf(api, query, limit)) {
      await write(host.stdout, format === 'csv' ? asCsv(entries, isFirst) : asJsonLines(entries));
      if (host.stdout.destroyed) return;
      isFirst = false;
    }
  });
}

/** Pages by id, so that deletions during the export neither repeat nor hide an entry. */
async function* pagesOf(api: Api, query: Query, limit: number): AsyncIterable<AuditEntry[]> {
  for (let [left, position] = [limit, {}]; ; ) {
    const { results } = understand(
      auditPage,
      await api.get(AUDIT, { ...query, ...position, size: Math.min(left, PAGE_SIZE) }),
    );
    yield results;
    if (results.length < PAGE_SIZE) return;
    [left, position] = [left - PAGE_SIZE, { start: 0, beforeId: results.at(-1)?.id }];
  }
}

const asJsonLines = (entries: readonly AuditEntry[]): string =>
  entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');

/** A value that a spreadsheet would run as a formula gets a leading quote. */
function asCsv(entries: readonly AuditEntry[], header: boolean): string {
  const iso = (time: number): string => new Date(time).toISOString();
  const rows = entries.map((entry) => ({ ...entry, endTime: iso(entry.endTime), deletedAt: iso(entry.deletedAt) }));
  return stringify(rows, { columns: COLUMNS, header, escape_formulas: true, quoted_match: /\r/ });
}

async function write(output: Output, text: string): Promise<void> {
  const safe = output.isTTY ? text.split('\n').map(printable).join('\n') : text;
  // `once` rejects when the reader has gone, which the caller then sees.
  if (!output.write(safe) && !output.destroyed) await once(output, 'drain').catch(() => {});
}
