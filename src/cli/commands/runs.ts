/** `downbeat runs`: the run history, across schedules. */

import { type Command, Option } from 'commander';
import { DURATION_EXAMPLES, parseDuration } from '../../common/duration.js';
import { instant, integer, parseInput } from '../../wire/fields.js';
import { FAILURES, OUTCOMES, type RunPage, runPage } from '../../wire/runs.js';
import { prepare, withExamples } from '../action.js';
import { type Query, understand } from '../client/api.js';
import { actOnServer, type Context, withUrlOption } from '../client/connect.js';
import { RUNS, schedulePath } from '../client/routes.js';
import { EXIT, Failure } from '../failure.js';
import type { Host } from '../terminal/host.js';
import { showRuns } from '../terminal/run-table.js';

const PAGE_SIZE = 200;
const MAX_LIMIT = 100_000;

interface RunsOptions {
  schedule?: string;
  tag?: string;
  workflow?: string;
  outcome?: string;
  failed?: boolean;
  since?: string;
  from?: string;
  to?: string;
  limit: string;
}

export function define(command: Command, host: Host): void {
  withUrlOption(prepare(command))
    .option('--schedule <name>', 'only this schedule')
    .option('--tag <key:value>', 'only schedules with this tag')
    .option('--workflow <name>', 'only runs of this workflow')
    .option('--outcome <list>', `only these outcomes, separated by commas: ${OUTCOMES.join(', ')}`)
    .addOption(new Option('--failed', `the same as --outcome ${FAILURES.join(',')}`).conflicts('outcome'))
    .addOption(new Option('--since <duration>', 'only slots in this period up to now, such as 12h').conflicts('from'))
    .option('--from <time>', 'only slots at or after this time')
    .option('--to <time>', 'only slots at or before this time')
    .option('--limit <number>', 'the most rows to show', '50');
  withExamples(command, 'runs --failed --since 12h --tag team:data', 'runs --schedule nightly --limit 500 --json');
  actOnServer(command, host, async (context) => {
    const options = command.opts<RunsOptions>();
    const limit = parseInput(integer(1, MAX_LIMIT), options.limit, '--limit');
    const page = await readRuns(context, queryOf(options, context.clock.now()), limit);
    if (page.results.length === 0 && options.schedule) await warnIfUnknown(context, options.schedule);
    context.terminal.report(page, () => {
      showRuns(context.terminal, page.results);
      if (page.next) context.terminal.note(`There are more than ${limit} rows. Raise --limit to see older ones.`);
    });
  });
}

/** Otherwise a misspelled name looks like a schedule that has no failures. */
async function warnIfUnknown({ api, terminal }: Context, name: string): Promise<void> {
  await api.get(schedulePath(name)).catch((error) => {
    if (error instanceof Failure && error.exitCode === EXIT.notFound) terminal.warn(`There is no schedule '${name}'.`);
  });
}

function queryOf({ schedule, tag, workflow, outcome, failed, since, from, to }: RunsOptions, now: number): Query {
  return {
    schedule,
    tag,
    workflowName: workflow,
    outcome: failed ? FAILURES.join(',') : outcome,
    from: since === undefined ? parseInput(instant.optional(), from, '--from') : startOf(since, now),
    to: parseInput(instant.optional(), to, '--to'),
  };
}

function startOf(since: string, now: number): number {
  // A bare number would be read as milliseconds, which nobody means here.
  const duration = /[a-z]/i.test(since) ? parseDuration(since) : undefined;
  if (duration === undefined)
    throw new Failure(EXIT.invalid, `--since must be a duration such as ${DURATION_EXAMPLES}`);
  return Math.max(0, now - duration);
}

async function readRuns({ api }: Context, query: Query, limit: number): Promise<RunPage> {
  const results: RunPage['results'] = [];
  let next: string | undefined;
  do {
    const size = Math.min(PAGE_SIZE, limit - results.length);
    const page = understand(runPage, await api.get(RUNS, { ...query, size, after: next }));
    results.push(...page.results);
    next = page.next;
  } while (next !== undefined && results.length < limit);
  return { results, next };
}
