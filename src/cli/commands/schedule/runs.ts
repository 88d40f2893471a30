/** `downbeat schedule run`, `backfill` and `history`. */

import { type Command, Option } from 'commander';
import { z } from 'zod';
import { instant, parseInput } from '../../../wire/fields.js';
import { type Backfill, backfill, type SlotRecord, slotRecord } from '../../../wire/schedule-history.js';
import { withExamples } from '../../action.js';
import { pathTo, understand } from '../../client/api.js';
import { actOnServer, type Context } from '../../client/connect.js';
import { follow } from '../../client/follow.js';
import { schedulePath } from '../../client/routes.js';
import { EXIT, Failure } from '../../failure.js';
import type { Host } from '../../terminal/host.js';
import type { Cell } from '../../terminal/terminal.js';
import { counted, timeIn } from '../../terminal/wording.js';

const RECORD_HEADS = ['SLOT', 'STATE', 'ORIGIN', 'WORKFLOW ID', 'STATUS', 'NOTE'];

function rowOf(record: SlotRecord): Cell[] {
  const time = (instant: number): string => timeIn(record.zoneId ?? 'UTC', instant);
  const { firstSlot, lastSlot, count } = record;
  const howMany = count === undefined ? 'slots' : counted(count, 'slot');
  const stretch =
    firstSlot && lastSlot && firstSlot < lastSlot ? ` (${howMany}, ${time(firstSlot)} to ${time(lastSlot)})` : '';
  const note = [record.reason, record.detail].filter(Boolean).join(': ') + stretch;
  return [time(record.scheduledTime), record.state, record.origin, record.workflowId, record.workflowStatus, note];
}

export function defineHistory(command: Command, host: Host): void {
  command
    .description("Show what became of a schedule's slots, newest first")
    .argument('<name>')
    .option('--limit <number>', 'how many records', '20');
  withExamples(command, 'schedule history nightly', 'schedule history nightly --limit 100 --json');
  actOnServer(command, host, async ({ api, terminal }) => {
    const reply = await api.get(`${schedulePath(command.args[0] ?? '')}/executions`, { limit: command.opts().limit });
    terminal.report(reply, () =>
      terminal.table(RECORD_HEADS, understand(z.array(slotRecord), reply).map(rowOf), 'No records.'),
    );
  });
}

export function defineRun(command: Command, host: Host): void {
  command.description("Start a schedule's workflow now, even if it is paused").argument('<name>');
  withExamples(command, 'schedule run nightly');
  actOnServer(command, host, async ({ api, terminal }) => {
    const reply = await api.call('POST', `${schedulePath(command.args[0] ?? '')}/run`);
    const record = understand(slotRecord, reply);
    terminal.report(reply, () => terminal.table(RECORD_HEADS, [rowOf(record)], ''));
    if (record.state === 'FAILED') throw new Failure(EXIT.failed, `it did not start: ${record.reason}`);
    if (record.state === 'SKIPPED')
      throw new Failure(EXIT.conflict, `it was skipped: ${record.detail ?? record.reason}`);
  });
}

interface BackfillOptions {
  from?: string;
  to?: string;
  dryRun?: boolean;
  wait: boolean;
  status?: string;
  cancel?: string;
}

export function defineBackfill(command: Command, host: Host): void {
  const starting = ['from', 'to', 'dryRun'];
  command
    .description('Run the slots of a past stretch of time, those that ran before included')
    .argument('<name>')
    .option('--from <time>', 'the first instant, inclusive')
    .option('--to <time>', 'the last instant, inclusive')
    .option('--dry-run', 'only count the slots')
    .option('--no-wait', 'return at once; the server carries on')
    .addOption(new Option('--status <id>', 'show how far a backfill is').conflicts([...starting, 'cancel']))
    .addOption(new Option('--cancel <id>', 'cancel a backfill').conflicts(starting));
  withExamples(
    command,
    'schedule backfill nightly --from 2026-11-01T00:00:00Z --to 2026-11-30T23:59:59Z --dry-run',
    'schedule backfill nightly --cancel ID',
  );
  actOnServer(command, host, async (context) => {
    const options = command.opts<BackfillOptions>();
    const reply = await driveBackfill(context, `${schedulePath(command.args[0] ?? '')}/backfill`, options);
    const state = understand(backfill, reply);
    context.terminal.report(reply, () => context.terminal.line(inWords(state)));
    if (state.state === 'CANCELLED' && options.from) throw new Failure(EXIT.failed, 'the backfill was cancelled');
  });
}

async function driveBackfill(context: Context, path: string, options: BackfillOptions): Promise<unknown> {
  const { api, terminal } = context;
  if (options.cancel !== undefined) await api.call('DELETE', pathTo(path, options.cancel));
  const known = options.cancel ?? options.status;
  if (known !== undefined) return api.get(pathTo(path, known));

  const [from, to] = [parseInput(instant, options.from, '--from'), parseInput(instant, options.to, '--to')];
  const reply = await api.call('POST', path, { body: { from, to, dryRun: options.dryRun } });
  const { id, state } = understand(backfill, reply);
  if (id === undefined || state !== 'RUNNING' || !options.wait) return reply;
  terminal.note(`Backfill ${id} has begun. It goes on if you stop waiting; --cancel ${id} ends it.`);
  return follow(context, 'Backfilling', pathTo(path, id), (latest) => {
    const { state, slots, remaining } = understand(backfill, latest);
    return state === 'RUNNING' ? [slots - remaining, slots] : undefined;
  });
}

function inWords({ id, state, slots, started, skipped, remaining, from, to }: Backfill): string {
  const range = `${counted(slots, 'slot')} from ${timeIn('UTC', from)} to ${timeIn('UTC', to)}`;
  if (state === 'DRY_RUN') return `Would run ${range}.`;
  return `Backfill ${id} of ${range}: ${state}, ${started} started, ${skipped} skipped, ${remaining} remaining.`;
}
