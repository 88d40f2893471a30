/** `downbeat schedule pause`, `resume` and `delete`: each acts on the schedules named, one after another. */

import { type Command, Option } from 'commander';
import { SECOND } from '../../../common/clock.js';
import { DURATION_EXAMPLES, parseDuration } from '../../../common/duration.js';
import { instant, parseInput } from '../../../wire/fields.js';
import type { BulkReply } from '../../../wire/replies.js';
import { withExamples } from '../../action.js';
import { actOnServer, type Context } from '../../client/connect.js';
import { schedulePath } from '../../client/routes.js';
import { isDownbeat } from '../../client/server-kind.js';
import { EXIT, Failure, unlessNotFound } from '../../failure.js';
import type { Host } from '../../terminal/host.js';
import { timeIn } from '../../terminal/wording.js';

interface PauseOptions {
  reason?: string;
  until?: string;
  for?: string;
}

export function definePause(command: Command, host: Host): void {
  command
    .description('Pause schedules')
    .argument('<name...>')
    .option('--reason <text>', 'why, for whoever finds it paused')
    .option('--until <time>', 'resume by itself at this time')
    .addOption(new Option('--for <duration>', 'resume by itself after this long').conflicts('until'));
  withExamples(command, 'schedule pause nightly --reason "ledger migration"', 'schedule pause nightly sync --for 2h');
  actOnServer(command, host, async (context) => {
    const options = command.opts<PauseOptions>();
    const until = endOfPause(options, context.clock.now());
    if (until !== undefined && !(await isDownbeat(context.api))) {
      throw new Failure(EXIT.invalid, 'this server is Conductor itself, whose pauses do not end by themselves');
    }
    await forEachName(context, command.args, async (name) => {
      await context.api.pauseSchedule(name, { reason: options.reason, until });
      return until ? `Paused ${name} until ${timeIn('UTC', until)}` : `Paused ${name}`;
    });
  });
}

function endOfPause(options: PauseOptions, now: number): number | undefined {
  if (options.for === undefined) return parseInput(instant.optional(), options.until, '--until');
  const length = /[a-z]/i.test(options.for) ? parseDuration(options.for) : undefined;
  if (length === undefined || length < SECOND) {
    throw new Failure(EXIT.invalid, `--for takes a duration of a second or more, with its unit: ${DURATION_EXAMPLES}`);
  }
  return parseInput(instant, now + length, '--for');
}

export function defineResume(command: Command, host: Host): void {
  withExamples(command.description('Resume paused schedules').argument('<name...>'), 'schedule resume nightly');
  actOnServer(command, host, (context) =>
    forEachName(context, command.args, async (name) => {
      await context.api.resumeSchedule(name);
      return `Resumed ${name}`;
    }),
  );
}

export function defineDelete(command: Command, host: Host): void {
  command
    .description('Delete schedules; their history stays')
    .argument('<name...>')
    .option('--if-exists', 'ignore schedules that do not exist');
  withExamples(command, 'schedule delete nightly');
  actOnServer(command, host, (context) =>
    forEachName(context, command.args, async (name) => {
      // The API's delete succeeds for any name, which would hide a typing mistake.
      const lookUp = context.api.get(schedulePath(name));
      const found = await (command.opts().ifExists ? lookUp.catch(unlessNotFound) : lookUp);
      if (found === undefined) return `${name} does not exist`;
      await context.api.deleteSchedule(name);
      return `Deleted ${name}`;
    }),
  );
}

/** A refusal of one name does not stop the rest. The routes answer nothing, so `--json` prints a bulk reply. */
async function forEachName(
  { terminal }: Context,
  names: readonly string[],
  change: (name: string) => Promise<string>,
): Promise<void> {
  const done: string[] = [];
  const refused = new Map<string, Failure>();
  for (const name of new Set(names)) {
    try {
      const outcome = await change(name);
      done.push(name);
      if (!terminal.wantsJson) terminal.line(outcome);
    } catch (error) {
      if (!(error instanceof Failure) || error.exitCode === EXIT.unreachable || error.exitCode === EXIT.unauthorized)
        throw error;
      refused.set(name, error);
    }
  }
  const reasons = [...refused].map(([name, { message }]) => [name, message]);
  terminal.report(
    { bulkSuccessfulResults: done, bulkErrorResults: Object.fromEntries(reasons) } satisfies BulkReply,
    () => {},
  );
  const failures = [...refused.values()];
  const last = failures.pop();
  if (last)
    throw new Failure(
      last.exitCode,
      last.message,
      failures.map(({ message }) => `downbeat: ${message}`),
    );
}
