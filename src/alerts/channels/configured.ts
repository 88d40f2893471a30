/** Builds the channels that the settings describe, and refuses settings that would have no effect. */

import { channelNamed } from '../../common/alert-routing.js';
import type { Clock } from '../../common/clock.js';
import { StartupError } from '../../common/errors.js';
import type { ChannelView } from '../../wire/alerts.js';
import type { AlertChannel } from '../alert-plan.js';
import type { LinkTo, Sender } from './channel.js';
import { PAGERDUTY_URL, pagerDutySender } from './pagerduty.js';
import { slackSender } from './slack.js';
import { webhookSender } from './webhook.js';

const DEFAULT_CHANNEL = 'default';

export interface ChannelSettings {
  name: string;
  type: ChannelView['type'];
  url?: string;
  routingKey?: string;
  signingSecret?: string;
  tags: string[];
  catchAll: boolean;
}

export interface Channel extends AlertChannel {
  type: ChannelView['type'];
  sender: Sender;
}

function senderOf(
  { name, type, url, routingKey, signingSecret }: ChannelSettings,
  linkTo: LinkTo,
  clock: Clock,
): Sender {
  const refuse = (key: string, fault: string): never => {
    throw new StartupError(`downbeat.alerts.channels.${name}.${key} ${fault}. The channel's type is ${type}.`);
  };
  if (routingKey && type !== 'pagerduty') refuse('routing-key', 'is only for the type pagerduty');
  if (signingSecret && type !== 'webhook') refuse('signing-secret', 'is only for the type webhook');
  if (type === 'pagerduty') {
    return pagerDutySender(url ?? PAGERDUTY_URL, routingKey ?? refuse('routing-key', 'is not set'), linkTo);
  }
  const address = url ?? refuse('url', 'is not set');
  return type === 'slack' ? slackSender(address, linkTo) : webhookSender(address, signingSecret, linkTo, clock);
}

export function configuredChannels(
  named: readonly ChannelSettings[],
  { webhookUrl: url, signingSecret }: { webhookUrl?: string; signingSecret?: string },
  linkTo: LinkTo,
  clock: Clock,
): Channel[] {
  if (signingSecret && !url) {
    throw new StartupError('downbeat.alerts.signing-secret is set, but downbeat.alerts.webhook-url is not.');
  }
  if (url && channelNamed(named, DEFAULT_CHANNEL)) {
    throw new StartupError(
      `downbeat.alerts.webhook-url is the channel named ${DEFAULT_CHANNEL}. Rename downbeat.alerts.channels.${DEFAULT_CHANNEL}.`,
    );
  }
  const fallback: ChannelSettings = {
    name: DEFAULT_CHANNEL,
    type: 'webhook',
    url,
    signingSecret,
    tags: [],
    catchAll: true,
  };
  return (url ? [...named, fallback] : named).map((settings) => {
    const { name, type, tags, catchAll } = settings;
    return {
      name,
      type,
      tags,
      catchAll,
      needsResolve: type === 'pagerduty',
      sender: senderOf(settings, linkTo, clock),
    };
  });
}
