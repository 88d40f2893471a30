/** `downbeat cleanup`: drives and inspects the history cleaner. */

import type { Command } from 'commander';
import { z } from 'zod';
import { instant, parseInput } from '../../wire/fields.js';
import { auditPage, auditQuery, hold, passReport, retentionStatus } from '../../wire/retention.js';
import { prepare, withExamples } from '../action.js';
import { pathTo, understand } from '../client/api.js';
import { actOnServer, type Context, withUrlOption } from '../client/connect.js';
import { follow } from '../client/follow.js';
import { EXIT, Failure } from '../failure.js';
import type { Host } from '../terminal/host.js';
import { showAudit, showHolds, showPass, showStatus } from './cleanup/show.js';

const PASSES = '/retention/runs';
const HOLDS = '/retention/holds';
const MOST_HOLDS = 10_000;

export function define(command: Command, host: Host): void {
  withExamples(withUrlOption(prepare(command)), 'cleanup status', 'cleanup run --dry-run');
  defineRun(command.command('run'), host);
  defineStatus(command.command('status'), host);
  defineHold(command.command('hold'), host);
  defineRelease(command.command('release'), host);
  defineAudit(command.command('audit'), host);
}

function defineRun(command: Command, host: Host): void {
  command
    .description('Run a pass now')
    .option('--dry-run', 'only count what would be deleted; works while the cleaner is off')
    .option('--no-wait', 'return at once; the server carries on');
  withExamples(command, 'cleanup run --dry-run', 'cleanup run --json');
  actOnServer(command, host, (context) => runPass(context, command.opts()));
}

async function runPass(context: Context, { dryRun, wait }: { dryRun?: boolean; wait: boolean }): Promise<void> {
  const begun = await context.api.call('POST', PASSES, { query: { dryRun } });
  const progressOf = (latest: unknown): [number, number] | undefined => {
    const { state, examined, expected = examined } = understand(passReport, latest);
    return state === 'RUNNING' ? [examined, expected] : undefined;
  };
  const reply = wait
    ? await follow(context, 'Examining', pathTo(PASSES, understand(passReport, begun).id), progressOf)
    : begun;
  const pass = understand(passReport, reply);
  context.terminal.report(reply, () => showPass(context.terminal, pass));
  if (pass.state !== 'COMPLETED' && pass.state !== 'RUNNING') {
    throw new Failure(EXIT.failed, `the pass ended as ${pass.state}${pass.error ? `: ${pass.error}` : ''}`);
  }
}

function defineStatus(command: Command, host: Host): void {
  withExamples(command.description('Show the settings, the last and next pass, and the backlog'), 'cleanup status');
  actOnServer(command, host, async ({ api, terminal }) => {
    const reply = await api.get('/retention');
    terminal.report(reply, () => showStatus(terminal, understand(retentionStatus, reply)));
  });
}

function defineHold(command: Command, host: Host): void {
  command
    .description('Keep a workflow and its family from being deleted; with no id, list the holds')
    .argument('[workflow-id]')
    .option('--reason <text>', 'why it is kept');
  withExamples(command, 'cleanup hold WORKFLOW_ID --reason "disputed invoice"', 'cleanup hold');
  actOnServer(command, host, async ({ api, terminal }) => {
    const [[workflowId], { reason }] = [command.args, command.opts<{ reason?: string }>()];
    if (workflowId !== undefined) {
      const reply = await api.call('PUT', pathTo(HOLDS, workflowId), { body: { reason } });
      return terminal.report(reply, () => terminal.line(`Holding ${workflowId}`));
    }
    if (reason !== undefined) throw new Failure(EXIT.invalid, 'name the workflow to hold, by its id');
    const reply = await api.get(HOLDS, { size: MOST_HOLDS });
    const holds = understand(z.array(hold), reply);
    terminal.report(reply, () => showHolds(terminal, holds));
    if (holds.length === MOST_HOLDS) terminal.note(`These are the newest ${MOST_HOLDS}.`);
  });
}

function defineRelease(command: Command, host: Host): void {
  withExamples(command.description('Remove a hold').argument('<workflow-id>'), 'cleanup release WORKFLOW_ID');
  actOnServer(command, host, async ({ api, terminal }) => {
    const [workflowId = ''] = command.args;
    const reply = await api.call('DELETE', pathTo(HOLDS, workflowId));
    terminal.report(reply ?? {}, () => terminal.line(`${workflowId} has no hold now`));
  });
}

function defineAudit(command: Command, host: Host): void {
  command
    .description('Show what was deleted, when and by whom, newest first')
    .argument('[workflow-id]')
    .option('--workflow <name>', 'only workflows of this name')
    .option('--pass <id>', 'only what this pass deleted')
    .option('--from <time>', 'deleted at or after this time')
    .option('--to <time>', 'deleted at or before this time')
    .option('--limit <number>', 'how many entries', '100')
    .option('--skip <number>', 'how many to pass over first', '0');
  withExamples(command, 'cleanup audit WORKFLOW_ID', 'cleanup audit --workflow billing --from 2026-11-01T00:00:00Z');
  actOnServer(command, host, async ({ api, terminal }) => {
    const options = command.opts<Record<string, string | undefined>>();
    const reply = await api.get('/retention/audit', {
      workflowId: parseInput(auditQuery.shape.workflowId, command.args[0], 'workflow-id'),
      workflowName: options.workflow,
      passId: options.pass,
      from: parseInput(instant.optional(), options.from, '--from'),
      to: parseInput(instant.optional(), options.to, '--to'),
      size: parseInput(auditQuery.shape.size, options.limit, '--limit'),
      start: parseInput(auditQuery.shape.start, options.skip, '--skip'),
    });
    terminal.report(reply, () => showAudit(terminal, understand(auditPage, reply)));
  });
}
