/** `downbeat cleanup run`, `stop` and `status`. */

import { type Command, Option } from 'commander';
import { workflowRetention } from '../../../wire/legal-holds.js';
import { type PassReport, passReport, retentionStatus } from '../../../wire/retention.js';
import { withExamples } from '../../action.js';
import { pathTo, type Query, understand } from '../../client/api.js';
import { actOnServer, type Context } from '../../client/connect.js';
import { follow } from '../../client/follow.js';
import { EXIT, Failure } from '../../failure.js';
import { askToGoOn, canAsk } from '../../terminal/ask.js';
import type { Host } from '../../terminal/host.js';
import { counted } from '../../terminal/wording.js';
import { showPass, showStatus, showWorkflowRetention } from './show.js';

const PASSES = '/retention/runs';

interface RunOptions {
  dryRun?: boolean;
  confirm?: string;
  yes?: boolean;
  wait: boolean;
}

export function defineRun(command: Command, host: Host): void {
  command
    .description('Run a pass now. On a terminal, it first shows a dry run and asks')
    .option('--dry-run', 'only count what would be deleted; works while the cleaner is off')
    .addOption(new Option('--confirm <dry-run-id>', 'delete no more than this dry run showed').conflicts('dryRun'))
    .option('-y, --yes', 'do not ask')
    .option('--no-wait', 'return at once; the server carries on');
  withExamples(command, 'cleanup run --dry-run', 'cleanup run --confirm DRY_RUN_ID', 'cleanup run --yes --json');
  actOnServer(command, host, async (context) => {
    const { dryRun, confirm, yes, wait } = command.opts<RunOptions>();
    if (dryRun || confirm !== undefined || yes || !canAsk(host)) return runPass(context, { dryRun, confirm }, wait);
    const counting = await ended(context, await context.api.call('POST', PASSES, { query: { dryRun: true } }));
    const shown = understand(passReport, counting);
    if (shown.wouldDelete === 0 || !['COMPLETED', 'PARTIAL'].includes(shown.state)) return report(context, counting);
    if (!context.terminal.wantsJson) showPass(context.terminal, shown);
    await askToGoOn(host, `Delete ${counted(shown.wouldDelete, 'workflow')}?`);
    await runPass(context, { confirm: shown.id }, wait);
  });
}

function ended(context: Context, begun: unknown): Promise<unknown> {
  const progressOf = (latest: unknown): [number, number] | undefined => {
    const { state, examined, expected = examined } = understand(passReport, latest);
    return state === 'RUNNING' ? [examined, expected] : undefined;
  };
  return follow(context, 'Examining', pathTo(PASSES, understand(passReport, begun).id), progressOf);
}

function print({ terminal }: Context, reply: unknown): PassReport {
  const pass = understand(passReport, reply);
  terminal.report(reply, () => showPass(terminal, pass));
  return pass;
}

function report(context: Context, reply: unknown): void {
  const { state, error } = print(context, reply);
  if (state === 'COMPLETED' || state === 'RUNNING') return;
  throw new Failure(EXIT.failed, `the pass ended as ${state}${error ? `: ${error}` : ''}`);
}

async function runPass(context: Context, query: Query, wait: boolean): Promise<void> {
  const begun = await context.api.call('POST', PASSES, { query });
  report(context, wait ? await ended(context, begun) : begun);
}

export function defineStop(command: Command, host: Host): void {
  command.description('Stop the pass that is running, on whichever node').argument('[pass-id]');
  withExamples(command, 'cleanup stop');
  actOnServer(command, host, async (context) => {
    const { api } = context;
    const running = async (): Promise<string | undefined> =>
      understand(passReport.array(), await api.get(PASSES, { size: 1 })).find(({ state }) => state === 'RUNNING')?.id;
    const id = command.args[0] ?? (await running());
    if (id === undefined) throw new Failure(EXIT.notFound, 'no pass is running');
    print(context, await ended(context, await api.call('POST', `${pathTo(PASSES, id)}/stop`)));
  });
}

export function defineStatus(command: Command, host: Host): void {
  command
    .description("Show the settings, the last and next pass and the backlog; or one workflow's holds and expiry")
    .argument('[workflow-id]');
  withExamples(command, 'cleanup status', 'cleanup status WORKFLOW_ID');
  actOnServer(command, host, async ({ api, terminal }) => {
    const [workflowId] = command.args;
    const reply = await api.get(workflowId === undefined ? '/retention' : pathTo('/retention/workflows', workflowId));
    terminal.report(reply, () =>
      workflowId === undefined
        ? showStatus(terminal, understand(retentionStatus, reply))
        : showWorkflowRetention(terminal, understand(workflowRetention, reply)),
    );
  });
}
