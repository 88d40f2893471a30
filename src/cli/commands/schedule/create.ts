/** `downbeat schedule create`. */

import { type Command, Option } from 'commander';
import { InvalidInput, messageOf } from '../../../common/errors.js';
import { type JsonObject, parseForeignJson } from '../../../common/json.js';
import { jsonObject, parseInput } from '../../../wire/fields.js';
import { preview, type ScheduleInput, scheduleInput, type Tag, tags } from '../../../wire/schedule.js';
import { ON_EXCLUDED, OVERLAP_RULES } from '../../../wire/schedule-policy.js';
import { warningFields } from '../../../wire/warnings.js';
import { collect, withExamples } from '../../action.js';
import { pathTo, understand } from '../../client/api.js';
import { actOnServer, type Context } from '../../client/connect.js';
import { SCHEDULES, schedulePath, WORKFLOW_DEFINITIONS } from '../../client/routes.js';
import { NOT_ON_CONDUCTOR, serverInfo } from '../../client/server-kind.js';
import { EXIT, Failure, unlessNotFound } from '../../failure.js';
import { textOrFile } from '../../resources/text.js';
import type { Host } from '../../terminal/host.js';
import { type UrlCallOptions, urlCallFrom, withUrlCallOptions } from './create-url-call.js';
import { dateInputsFrom } from './date-input-option.js';
import { showSchedule } from './show.js';

interface CreateOptions extends UrlCallOptions {
  cron: string;
  workflow?: string;
  workflowVersion?: string;
  zone?: string;
  input?: string;
  description?: string;
  start?: string;
  end?: string;
  catchUp?: boolean;
  paused?: boolean;
  overlap?: string;
  timeout?: string;
  concurrency?: string;
  excludeCalendar?: string[];
  onExcluded?: string;
  dateInput?: string[];
  policy?: string;
  tag?: string[];
  replace?: boolean;
}

export function defineCreate(command: Command, host: Host): void {
  command
    .description('Create a schedule')
    .argument('<name>')
    .requiredOption(
      '--cron <expression>',
      'when to run, in quotes: "30 9 * * 1-5", "@every 90m" or "@at 2027-01-01T17:00"',
    )
    .option('--workflow <name>', 'the workflow to start')
    .option('--workflow-version <number>', 'its version (default: the latest)')
    .option('--zone <zone>', "the cron's time zone (default: the server's)")
    .option('--input <json|@file>', "the workflow's input")
    .option('--description <text>', 'what it is for')
    .option('--start <time>', 'no slot before this time')
    .option('--end <time>', 'no slot after this time')
    .option('--catch-up', 'after an outage, run every slot that was missed')
    .option('--paused', 'create it paused')
    .addOption(
      new Option('--overlap <rule>', 'what a slot does while an earlier run is still running').choices(OVERLAP_RULES),
    )
    .option('--timeout <duration>', 'terminate a run that lasts longer, such as 2h')
    .option('--concurrency <group:limit>', "the most runs of the group's schedules that may be running at once")
    .option('--exclude-calendar <name>', 'do not run on the days of this calendar (repeatable)', collect)
    .addOption(
      new Option('--on-excluded <rule>', 'skip a slot on such a day, or move it to an allowed day').choices(
        ON_EXCLUDED,
      ),
    )
    .option(
      '--date-input <definition>',
      'a computed input, such as "day=slot, add -1d, format yyyy-MM-dd" (repeatable)',
      collect,
    )
    .option('--policy <json|@file>', 'the whole policy')
    .option('--tag <key:value>', 'a tag (repeatable)', collect)
    .option('--replace', 'save over a schedule of this name');
  withExamples(
    withUrlCallOptions(command),
    'schedule create nightly --cron "0 0 2 * * *" --zone Europe/London --workflow billing',
    `schedule create sync --cron "0 */5 * * * *" --workflow sync --input '{"full":false}' --overlap skip`,
    'schedule create ping --cron "@every 5m" --http https://example.com/health',
  );
  actOnServer(command, host, (context) => create(context, command.args[0] ?? '', command.opts()));
}

async function create(context: Context, name: string, options: CreateOptions): Promise<void> {
  const { api } = context;
  const body = await scheduleFrom(name, options);
  const tagged = parseInput(tags, (options.tag ?? []).map(tagFrom), '--tag');
  const info = await serverInfo(api);
  if ((body.policy || tagged.length > 0) && !info) throw new Failure(EXIT.invalid, NOT_ON_CONDUCTOR);
  const exists = new Failure(EXIT.conflict, `the schedule '${name}' exists already; --replace saves over it`);
  // Conductor and Downbeat 0.1 ignore If-None-Match and withTags.
  const isConditional = info?.defaultZone !== undefined;
  if (!options.replace && !isConditional && (await api.get(schedulePath(name)).catch(unlessNotFound))) throw exists;
  const withTags =
    isConditional && tagged.length > 0 ? { query: { withTags: true }, body: { ...body, tags: tagged } } : undefined;
  const reply = await api
    .call('POST', SCHEDULES, { body, ...withTags, createOnly: !options.replace })
    .catch((error: unknown) => {
      throw !options.replace && error instanceof Failure && error.exitCode === EXIT.conflict ? exists : error;
    });
  if (tagged.length > 0 && !withTags) await api.call('PUT', `${schedulePath(name)}/tags`, { body: tagged });
  await showSchedule(context, reply);
  const warnings = isConditional
    ? (understand(warningFields.partial(), reply).warnings ?? [])
    : await olderServersWarnings(context, body);
  for (const warning of warnings) context.terminal.warn(warning);
}

async function scheduleFrom(name: string, options: CreateOptions): Promise<ScheduleInput> {
  const policy = await objectFrom('--policy', options.policy);
  const { overlap, excludeCalendar: excludeCalendars, onExcluded, dateInput } = options;
  const flags = Object.entries({
    overlap,
    timeout: options.timeout,
    concurrency: options.concurrency === undefined ? undefined : concurrencyFrom(options.concurrency),
    excludeCalendars,
    onExcluded,
    inputs: dateInput && dateInputsFrom(dateInput),
  }).filter(([, value]) => value !== undefined);
  return parseInput(scheduleInput, {
    name,
    cronExpression: options.cron,
    zoneId: options.zone,
    description: options.description,
    scheduleStartTime: options.start,
    scheduleEndTime: options.end,
    runCatchupScheduleInstances: options.catchUp,
    paused: options.paused,
    policy: flags.length > 0 ? { ...policy, ...Object.fromEntries(flags) } : policy,
    startWorkflowRequest: {
      ...(await targetOf(options)),
      input: await objectFrom('--input', options.input),
    },
  });
}

async function targetOf(options: CreateOptions): Promise<JsonObject> {
  if (options.http !== undefined) return urlCallFrom(options.http.trim(), options);
  if (options.workflow !== undefined) return { name: options.workflow, version: options.workflowVersion };
  throw new Failure(EXIT.invalid, 'say what to run: --workflow <name> or --http <url>');
}

async function objectFrom(option: string, given: string | undefined): Promise<JsonObject | undefined> {
  if (given === undefined) return undefined;
  try {
    const text = await textOrFile(given);
    return parseInput(jsonObject, parseForeignJson(text));
  } catch (error) {
    throw InvalidInput.at(option, messageOf(error).replace(/^body: /, ''));
  }
}

function concurrencyFrom(text: string): { group: string; limit: string } {
  const [, group, limit] = /^\s*(\S.*?)\s*:\s*(\d+)\s*$/.exec(text) ?? [];
  if (group && limit) return { group, limit };
  throw InvalidInput.at('--concurrency', 'must be a group and a limit, such as warehouse:3');
}

function tagFrom(text: string): Tag {
  const [key = '', ...value] = text.split(':');
  return { key, value: value.join(':') };
}

/** For Conductor and Downbeat 0.1, whose saves give no warnings. The schedule is saved by now, so errors are ignored. */
async function olderServersWarnings({ api }: Context, body: ScheduleInput): Promise<string[]> {
  const { name, version } = body.startWorkflowRequest;
  const previewed = await api.call('POST', '/scheduler/preview', { body }).catch(() => undefined);
  const isUnknown = await api.get(pathTo(WORKFLOW_DEFINITIONS, name), { version }).then(
    () => false,
    (error) => error instanceof Failure && error.exitCode === EXIT.notFound,
  );
  return [
    ...(previewed === undefined ? [] : understand(preview.pick({ warnings: true }), previewed).warnings),
    ...(isUnknown && !body.startWorkflowRequest.workflowDef
      ? [`the workflow '${name}' is not defined; each start fails until it is`]
      : []),
  ];
}
