/** `downbeat schedule run` and `rerun`. With `--wait`, the exit code tells the run's outcome. */

import type { Command } from 'commander';
import { instant, parseInput } from '../../../wire/fields.js';
import { rerunReply, type ScheduledRun, scheduledRun } from '../../../wire/runs.js';
import { slotRecord } from '../../../wire/schedule-history.js';
import { withExamples } from '../../action.js';
import { pathTo, understand } from '../../client/api.js';
import { actOnServer, type Context } from '../../client/connect.js';
import { follow } from '../../client/follow.js';
import { type OnceOptions, postOnce, withIdempotencyKey } from '../../client/post-once.js';
import { RUNS, schedulePath } from '../../client/routes.js';
import { EXIT, Failure } from '../../failure.js';
import type { Host } from '../../terminal/host.js';
import { reasonOf, showRuns } from '../../terminal/run-table.js';
import { showRecords } from './history.js';

interface RunOptions extends OnceOptions {
  wait?: boolean;
}

interface RerunOptions extends RunOptions {
  slot: string;
  withDependents?: boolean;
  force?: boolean;
}

const WAIT_HELP = 'wait until the run ends, and exit with 0 only if it completed';

const isGoing = ({ outcome }: ScheduledRun): boolean => outcome === 'waiting' || outcome === 'running';

export function defineRun(command: Command, host: Host): void {
  command
    .description("Start a schedule's workflow now, even if it is paused")
    .argument('<name>')
    .option('--wait', WAIT_HELP);
  withExamples(withIdempotencyKey(command), 'schedule run nightly', 'schedule run nightly --wait');
  actOnServer(command, host, async (context) => {
    const options = command.opts<RunOptions>();
    const reply = await postOnce(context.api, `${schedulePath(command.args[0] ?? '')}/run`, undefined, options);
    const record = understand(slotRecord, reply);
    if (options.wait && record.state !== 'SKIPPED') return waitFor(context, record.executionId);
    context.terminal.report(reply, () => showRecords(context.terminal, [record]));
    if (record.state === 'FAILED') throw new Failure(EXIT.failed, `it did not start: ${record.reason}`);
    if (record.state === 'SKIPPED')
      throw new Failure(EXIT.conflict, `it was skipped: ${record.detail ?? record.reason}`);
  });
}

export function defineRerun(command: Command, host: Host): void {
  command
    .description('Run a past slot again, with the same scheduledTime')
    .argument('<name>')
    .requiredOption('--slot <time>', 'the slot, as `downbeat runs` shows it')
    .option('--with-dependents', 'if it succeeds, also run the slots that dependent schedules skipped')
    .option('--force', 'rerun the slot even if its outcome is unknown')
    .option('--wait', WAIT_HELP);
  withExamples(withIdempotencyKey(command), 'schedule rerun nightly --slot 2026-11-30T02:00:00Z --wait');
  actOnServer(command, host, async (context) => {
    const options = command.opts<RerunOptions>();
    const { slot, withDependents, force } = options;
    const body = { scheduledTime: parseInput(instant, slot, '--slot'), withDependents, force };
    const reply = await postOnce(context.api, `${schedulePath(command.args[0] ?? '')}/rerun`, body, options);
    const { dependents, ...run } = understand(rerunReply, reply);
    if (options.wait && isGoing(run)) return waitFor(context, run.executionId);
    context.terminal.report(reply, () => showRuns(context.terminal, [run, ...dependents]));
    checkOutcome(run);
  });
}

async function waitFor(context: Context, executionId: string): Promise<void> {
  const reply = await follow(context, 'Waiting for the run', pathTo(RUNS, executionId), (latest) =>
    isGoing(understand(scheduledRun, latest)) ? [0, 1] : undefined,
  );
  const run = understand(scheduledRun, reply);
  context.terminal.report(reply, () => showRuns(context.terminal, [run]));
  checkOutcome(run);
}

function checkOutcome(run: ScheduledRun): void {
  if (run.outcome === 'completed' || isGoing(run)) return;
  const message = [`the outcome is ${run.outcome}`, reasonOf(run)].filter(Boolean).join(': ');
  throw new Failure(run.outcome === 'skipped' ? EXIT.conflict : EXIT.failed, message);
}
