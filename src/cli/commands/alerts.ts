/** `downbeat alerts`: lists and closes alerts, and tries their channels. */

import { type Command, Option } from 'commander';
import { z } from 'zod';
import { ALERT_TYPES, type AlertView, alertChannel, alertPage, alertsQuery, channelTest } from '../../wire/alerts.js';
import { parseInput } from '../../wire/fields.js';
import { prepare, withExamples } from '../action.js';
import { pathTo, understand } from '../client/api.js';
import { actOnServer, withUrlOption } from '../client/connect.js';
import { EXIT, Failure } from '../failure.js';
import type { Host } from '../terminal/host.js';
import { timeIn } from '../terminal/wording.js';

const ALERTS = '/alerts';
const CHANNELS = '/alerts/channels';

export function define(command: Command, host: Host): void {
  withExamples(withUrlOption(prepare(command)), 'alerts list --open', 'alerts test payments');
  defineList(command.command('list'), host);
  defineClose(command.command('close'), host);
  defineChannels(command.command('channels'), host);
  defineTest(command.command('test'), host);
}

function deliveryOf({ deliveries }: AlertView): string {
  const states = deliveries.map(({ channel, state, error }) => `${channel}: ${state}${error ? ` (${error})` : ''}`);
  return states.join(', ') || 'no channel';
}

function defineList(command: Command, host: Host): void {
  command
    .description('List alerts, newest first, with the state of their delivery')
    .option('--open', 'only those that are still open')
    .option('--schedule <name>', 'only those about this schedule')
    .addOption(new Option('--type <type>', 'only those of this type').choices(ALERT_TYPES))
    .option('--limit <number>', 'the most alerts to show', '100');
  withExamples(command, 'alerts list --open', 'alerts list --schedule nightly --json');
  actOnServer(command, host, async ({ api, terminal }) => {
    const { open, schedule, type, limit } = command.opts<
      { open?: true } & Record<'schedule' | 'type' | 'limit', string>
    >();
    const size = parseInput(alertsQuery.shape.size, limit, '--limit');
    const reply = await api.get(ALERTS, { state: open && 'open', schedule, type, size });
    const { results, next } = understand(alertPage, reply);
    const rows = results.map((alert) => {
      const { id, state, occurrences, lastTime, message } = alert;
      return [id, state, alert.type, timeIn('UTC', lastTime), occurrences, deliveryOf(alert), message];
    });
    const heads = ['ID', 'STATE', 'TYPE', 'LAST SEEN', 'COUNT', 'DELIVERY', 'MESSAGE'];
    terminal.report(reply, () => terminal.table(heads, rows, open ? 'No open alerts.' : 'No alerts.'));
    if (next !== undefined) terminal.note(`These are the newest ${size}. Raise --limit to see more.`);
  });
}

function defineClose(command: Command, host: Host): void {
  command.description('Close an alert without waiting for a successful run').argument('<id>');
  withExamples(command, 'alerts close ALERT_ID');
  actOnServer(command, host, async ({ api, terminal }) => {
    const [id = ''] = command.args;
    await api.call('POST', `${pathTo(ALERTS, id)}/close`);
    terminal.report({}, () => terminal.line(`Alert ${id} is closed`));
  });
}

function defineChannels(command: Command, host: Host): void {
  withExamples(command.description('List the channels that alerts are sent to'), 'alerts channels');
  actOnServer(command, host, async ({ api, terminal }) => {
    const reply = await api.get(CHANNELS);
    const rows = understand(z.array(alertChannel), reply).map(({ name, type, tags, catchAll, pending, error }) => {
      const receives = [...tags, ...(catchAll ? ['all unclaimed alerts'] : [])].join(', ');
      return [name, type, receives || 'schedules that name it', pending, error];
    });
    const none = 'No channel is set up. Set downbeat.alerts.webhook-url or downbeat.alerts.channels.NAME.*.';
    terminal.report(reply, () => terminal.table(['NAME', 'TYPE', 'RECEIVES', 'PENDING', 'LAST ERROR'], rows, none));
  });
}

function defineTest(command: Command, host: Host): void {
  command
    .description('Send a test message. On PagerDuty it opens an incident and resolves it at once')
    .argument('<channel>', 'its name; downbeat.alerts.webhook-url is "default"');
  withExamples(command, 'alerts test payments', 'alerts test default');
  actOnServer(command, host, async ({ api, terminal }) => {
    const [name = ''] = command.args;
    const reply = await api.call('POST', `${pathTo(CHANNELS, name)}/test`);
    const { delivered, error } = understand(channelTest, reply);
    terminal.report(reply, () => delivered && terminal.line(`The channel '${name}' accepted the test message`));
    if (!delivered)
      throw new Failure(EXIT.failed, `the test message to '${name}' failed: ${error}. Check its settings`);
  });
}
