/** `downbeat cleanup hold` and `release`, for named holds and for holds on one workflow. */

import type { Command } from 'commander';
import { instant, parseInput } from '../../../wire/fields.js';
import { type LegalHold, legalHold, savedLegalHold, workflowRetention } from '../../../wire/legal-holds.js';
import { hold } from '../../../wire/retention.js';
import { withExamples } from '../../action.js';
import { type Api, pathTo, understand } from '../../client/api.js';
import { actOnServer, type Context } from '../../client/connect.js';
import { EXIT, Failure, unlessNotFound } from '../../failure.js';
import type { Host } from '../../terminal/host.js';
import { showHolds, showLegalHolds } from './show.js';

const HOLDS = '/retention/holds';
const LEGAL_HOLDS = '/retention/legal-holds';
const MOST_HOLDS = 10_000;
const PAGE_SIZE = 200;

interface HoldOptions {
  name?: string;
  reason?: string;
  correlationId?: string;
  workflow?: string;
  schedule?: string;
  from?: string;
  to?: string;
  replace?: boolean;
  named?: boolean;
}

export function defineHold(command: Command, host: Host): void {
  command
    .description('Keep workflows and their families from being deleted; with no arguments, list the holds')
    .argument('[workflow-id]')
    .argument('[more-ids...]')
    .option('--reason <text>', 'why they are kept')
    .option('--name <name>', 'place a named hold on every workflow that matches all the conditions, now or later')
    .option('--correlation-id <id>', 'condition: this correlation id')
    .option('--workflow <glob>', 'condition: a workflow name that matches')
    .option('--schedule <name>', 'condition: started by this schedule')
    .option('--from <time>', 'condition: ended at or after this time')
    .option('--to <time>', 'condition: started at or before this time')
    .option('--replace', 'replace the named hold if it exists')
    .option('--named', 'list only the named holds');
  withExamples(
    command,
    'cleanup hold --name case-4711 --correlation-id customer-42 --reason "disputed invoice"',
    'cleanup hold WORKFLOW_ID --reason "incident review"',
    'cleanup hold',
  );
  actOnServer(command, host, async (context) => {
    const { name, reason, named, ...conditions } = command.opts<HoldOptions>();
    const [workflowId, ...more] = command.args;
    if (name !== undefined) return placeNamed(context, name, command.args, command.opts());
    if (Object.keys(conditions).length > 0 || more.length > 0) {
      throw new Failure(EXIT.invalid, 'a hold with conditions, or on several workflows, needs a --name');
    }
    if (workflowId !== undefined) return placeOnOne(context, workflowId, reason);
    if (reason !== undefined)
      throw new Failure(EXIT.invalid, 'give the id of the workflow to hold, or a --name and conditions');
    await list(context, named === true);
  });
}

async function placeNamed(
  { api, terminal }: Context,
  name: string,
  ids: string[],
  options: HoldOptions,
): Promise<void> {
  const { reason, correlationId, workflow, schedule, replace } = options;
  if (reason === undefined) throw new Failure(EXIT.invalid, 'a named hold needs a --reason');
  const [from, to] = (['from', 'to'] as const).map((key) => parseInput(instant.optional(), options[key], `--${key}`));
  const path = pathTo(LEGAL_HOLDS, name);
  if (!replace && (await api.get(path).catch(unlessNotFound))) {
    throw new Failure(EXIT.conflict, `a hold named '${name}' exists already. Choose another name, or pass --replace`);
  }
  const body = { reason, workflowIds: ids.length > 0 ? ids : undefined, correlationId, workflow, schedule, from, to };
  const reply = await api.call('PUT', path, { body, headers: replace ? {} : { 'if-none-match': '*' } });
  const saved = understand(savedLegalHold, reply);
  terminal.report(reply, () => showLegalHolds(terminal, [saved]));
  for (const warning of saved.warnings) terminal.warn(warning);
}

async function holdsOn(api: Api, workflowId: string) {
  const reply = await api.get(pathTo('/retention/workflows', workflowId)).catch(unlessNotFound);
  return reply === undefined ? [] : understand(workflowRetention, reply).holds;
}

async function placeOnOne({ api, terminal }: Context, workflowId: string, reason: string | undefined): Promise<void> {
  const earlier = (await holdsOn(api, workflowId)).find((one) => !one.name && one.workflowId === workflowId);
  const reply = await api.call('PUT', pathTo(HOLDS, workflowId), { body: { reason } });
  terminal.report(reply, () => terminal.line(`Holding ${workflowId}`));
  if (reason && earlier?.reason && earlier.reason !== reason) {
    terminal.warn(
      `this replaced the reason "${earlier.reason}". For a second hold that is released separately, pass --name`,
    );
  }
}

async function list({ api, terminal }: Context, namedOnly: boolean): Promise<void> {
  const named: LegalHold[] = [];
  for (let start = 0; named.length === start; start += PAGE_SIZE) {
    named.push(...understand(legalHold.array(), await api.get(LEGAL_HOLDS, { start, size: PAGE_SIZE })));
  }
  if (namedOnly) return terminal.report(named, () => showLegalHolds(terminal, named));
  const reply = await api.get(HOLDS, { size: MOST_HOLDS });
  const holds = understand(hold.array(), reply);
  terminal.report(reply, () => {
    if (named.length > 0) showLegalHolds(terminal, named);
    if (named.length > 0 && holds.length > 0) terminal.line();
    if (named.length === 0 || holds.length > 0) showHolds(terminal, holds);
  });
  if (terminal.wantsJson && named.length > 0) terminal.note('There are named holds too; --named lists them.');
  if (holds.length === MOST_HOLDS) terminal.note(`These are the newest ${MOST_HOLDS}.`);
}

export function defineRelease(command: Command, host: Host): void {
  command.description('Release a hold').argument('[workflow-id]').option('--name <name>', 'release this named hold');
  withExamples(command, 'cleanup release WORKFLOW_ID', 'cleanup release --name case-4711');
  actOnServer(command, host, async ({ api, terminal }) => {
    const [[workflowId], { name }] = [command.args, command.opts<{ name?: string }>()];
    if ((workflowId === undefined) === (name === undefined))
      throw new Failure(EXIT.invalid, 'give either a workflow id or --name');
    await api.call('DELETE', workflowId === undefined ? pathTo(LEGAL_HOLDS, name ?? '') : pathTo(HOLDS, workflowId));
    terminal.report({}, () =>
      terminal.line(workflowId === undefined ? `Released ${name}` : `Released the hold on ${workflowId}`),
    );
    for (const other of workflowId === undefined ? [] : await holdsOn(api, workflowId)) {
      terminal.note(`It is still kept by ${other.name ? `the hold ${other.name}` : `a hold on ${other.workflowId}`}.`);
    }
  });
}
