/** `downbeat schedule backfill`. */

import { type Command, Option } from 'commander';
import { instant, parseInput } from '../../../wire/fields.js';
import { type Backfill, backfill } from '../../../wire/schedule-history.js';
import { withExamples } from '../../action.js';
import { pathTo, understand } from '../../client/api.js';
import { actOnServer, type Context } from '../../client/connect.js';
import { follow } from '../../client/follow.js';
import { type OnceOptions, postOnce, withIdempotencyKey } from '../../client/post-once.js';
import { schedulePath } from '../../client/routes.js';
import { EXIT, Failure } from '../../failure.js';
import type { Host } from '../../terminal/host.js';
import { counted, timeIn } from '../../terminal/wording.js';

interface BackfillOptions extends OnceOptions {
  from?: string;
  to?: string;
  onlyMissing?: boolean;
  overlap?: string;
  dryRun?: boolean;
  wait: boolean;
  status?: string;
  cancel?: string;
}

const LEFT_OUT: Record<string, string> = {
  running: 'still running',
  unknown: 'with an unknown outcome',
  beforeHistory: 'older than the history',
};

export function defineBackfill(command: Command, host: Host): void {
  const starting = ['from', 'to', 'onlyMissing', 'overlap', 'dryRun'];
  command
    .description('Run the slots of a past range')
    .argument('<name>')
    .option('--from <time>', 'the start of the range, inclusive')
    .option('--to <time>', 'the end of the range, inclusive')
    .option('--only-missing', 'run only the slots that did not run or did not succeed')
    .option('--overlap <rule>', "use this instead of the schedule's overlap rule; buffer-all runs one slot at a time")
    .option('--dry-run', 'only show what would happen')
    .option('--no-wait', 'return at once; the backfill continues on the server')
    .addOption(new Option('--status <id>', 'show the progress of a backfill').conflicts([...starting, 'cancel']))
    .addOption(new Option('--cancel <id>', 'cancel a backfill').conflicts(starting));
  withExamples(
    withIdempotencyKey(command),
    'schedule backfill nightly --from 2026-11-01T00:00:00Z --to 2026-11-30T23:59:59Z --only-missing --dry-run',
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
  const request = { from, to, onlyMissing: options.onlyMissing, overlap: options.overlap };
  const dryRun = await api.call('POST', path, { body: { ...request, dryRun: true } });
  const { overlapEffect, overlapNote } = understand(backfill, dryRun);
  if (overlapEffect === 'skips' || overlapEffect === 'terminates') {
    terminal.warn(`${overlapNote} To run every slot, one at a time, pass --overlap buffer-all.`);
  }
  if (options.dryRun) return dryRun;

  const reply = await postOnce(api, path, request, options);
  const { id, state } = understand(backfill, reply);
  if (id === undefined || state !== 'RUNNING' || !options.wait) return reply;
  terminal.note(`Backfill ${id} has started. It continues if you stop waiting. To end it, use --cancel ${id}`);
  return follow(context, 'Backfilling', pathTo(path, id), (latest) => {
    const { state, slots, remaining } = understand(backfill, latest);
    return state === 'RUNNING' ? [slots - remaining, slots] : undefined;
  });
}

/** "Outcomes: 3 completed, 1 failed.", or nothing if every count is 0. */
function countsInWords(label: string, counts: Record<string, number> = {}, words: Record<string, string> = {}): string {
  const parts = Object.entries(counts).flatMap(([key, count]) => (count > 0 ? `${count} ${words[key] ?? key}` : []));
  return parts.length > 0 ? `${label}: ${parts.join(', ')}.` : '';
}

function inWords(progress: Backfill): string {
  const { id, state, slots, started, skipped, remaining, from, to, alreadyRan, onlyMissing, overlapEffect } = progress;
  const range = `${counted(slots, 'slot')} from ${timeIn('UTC', from)} to ${timeIn('UTC', to)}`;
  // The API's `started` includes the slots whose workflow could not be started.
  const notStarted = Math.min(progress.outcomes?.['not-started'] ?? 0, started);
  const starts = `${started - notStarted} started${notStarted > 0 ? `, ${notStarted} failed to start` : ''}`;
  const leftOut = countsInWords('Left out', progress.leftOut, LEFT_OUT);
  const repeats =
    !onlyMissing && alreadyRan && `${alreadyRan} of them already ran; --only-missing leaves out those that succeeded.`;
  const sentences =
    state === 'DRY_RUN'
      ? [`Would run ${range}.`, repeats, leftOut, overlapEffect === 'queues' && progress.overlapNote]
      : [
          `Backfill ${id} of ${range}: ${state}, ${starts}, ${skipped} skipped, ${remaining} remaining.`,
          countsInWords('Outcomes', progress.outcomes),
          leftOut,
        ];
  return sentences.filter(Boolean).join(' ');
}
