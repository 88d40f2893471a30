/** `downbeat schedule list` and `get`. */

import type { Command } from 'commander';
import { z } from 'zod';
import { stringifyJson } from '../../../common/json.js';
import { urlCallOf } from '../../../common/url-call.js';
import { schedule, tags } from '../../../wire/schedule.js';
import { withExamples } from '../../action.js';
import { understand } from '../../client/api.js';
import { actOnServer, type Context } from '../../client/connect.js';
import { SCHEDULES, schedulePath } from '../../client/routes.js';
import { unlessNotFound } from '../../failure.js';
import { cronsOf } from '../../resources/crons.js';
import type { Host } from '../../terminal/host.js';
import { cronInWords, timeIfSet } from '../../terminal/wording.js';

/** Conductor leaves these out where they are unset. */
const shownSchedule = schedule.partial({ createTime: true, updatedTime: true, createdBy: true, updatedBy: true });
type ShownSchedule = z.output<typeof shownSchedule>;

interface ListOptions {
  workflow?: string;
  tag?: string;
  paused?: boolean;
}

export function defineList(command: Command, host: Host): void {
  command
    .description('List schedules')
    .option('--workflow <name>', 'only those that start this workflow')
    .option('--tag <key:value>', 'only those with this tag')
    .option('--paused', 'only those that are paused');
  withExamples(command, 'schedule list', 'schedule list --tag team:payments --json');
  actOnServer(command, host, (context) => list(context, command.opts()));
}

async function list({ api, terminal }: Context, { workflow, tag, paused }: ListOptions): Promise<void> {
  const reply = await (tag === undefined
    ? api.get(SCHEDULES, { workflowName: workflow })
    : api.get(`${SCHEDULES}/tags`, { tag }));
  const found = understand(z.array(z.unknown()), reply)
    .map((json) => ({ json, shown: understand(shownSchedule, json) }))
    .filter(({ shown }) => (!paused || shown.paused) && (!workflow || shown.startWorkflowRequest.name === workflow));
  terminal.report(
    found.map(({ json }) => json),
    () =>
      terminal.table(
        ['NAME', 'CRON', 'ZONE', 'WORKFLOW', 'NEXT RUN', 'STATE'],
        found.map(({ shown }) => rowOf(shown)),
        'No schedules.',
      ),
  );
}

function rowOf(shown: ShownSchedule): (string | undefined)[] {
  const crons = cronsOf(shown);
  return [
    shown.name,
    crons.map(({ cronExpression }) => cronExpression).join(' | '),
    [...new Set(crons.map(({ zoneId }) => zoneId))].join(' | '),
    shown.startWorkflowRequest.name,
    timeIfSet(shown.nextRunTime, shown.zoneId),
    stateOf(shown),
  ];
}

function stateOf({ unreadable, paused, pausedReason, pausedUntil, nextRunTime, zoneId }: ShownSchedule): string {
  if (unreadable) return `unreadable: ${unreadable}`;
  if (!paused) return nextRunTime ? 'active' : 'finished';
  return `paused${pausedUntil ? ` until ${timeIfSet(pausedUntil, zoneId)}` : ''}${pausedReason ? `: ${pausedReason}` : ''}`;
}

export function defineGet(command: Command, host: Host): void {
  command.description('Show a schedule').argument('<name>');
  withExamples(command, 'schedule get nightly', 'schedule get nightly --json');
  actOnServer(command, host, async (context) =>
    showSchedule(context, await context.api.get(schedulePath(command.args[0] ?? ''))),
  );
}

export async function showSchedule({ api, terminal }: Context, reply: unknown): Promise<void> {
  const shown = understand(shownSchedule, reply);
  const tagged = terminal.wantsJson ? [] : await api.get(`${schedulePath(shown.name)}/tags`).catch(unlessNotFound);
  const { name, version, input, workflowDef } = shown.startWorkflowRequest;
  const call = urlCallOf(workflowDef);
  const time = (instant?: number): string | undefined => timeIfSet(instant, shown.zoneId);
  terminal.report(reply, () =>
    terminal.facts({
      Name: shown.name,
      Description: shown.description,
      State: stateOf(shown),
      Cron: cronsOf(shown)
        .map(({ cronExpression, zoneId }) => `${cronExpression} (${zoneId})`)
        .join(' | '),
      Meaning: cronsOf(shown)
        .map(({ cronExpression }) => cronInWords(cronExpression))
        .join(' | '),
      'Next run': time(shown.nextRunTime),
      Starts: time(shown.scheduleStartTime),
      Ends: time(shown.scheduleEndTime),
      'Catch-up': shown.runCatchupScheduleInstances ? 'on' : 'off',
      Workflow: version === undefined ? name : `${name}, version ${version}`,
      Calls: call && `${call.method} ${call.url}`,
      Input: stringifyJson(input),
      Policy: shown.policy && stringifyJson(shown.policy),
      Tags: understand(tags, tagged ?? [])
        .map(({ key, value }) => `${key}:${value}`)
        .join(', '),
      'Managed by': shown.managedBy,
      Updated: [time(shown.updatedTime), shown.updatedBy].filter(Boolean).join(' by '),
    }),
  );
}
