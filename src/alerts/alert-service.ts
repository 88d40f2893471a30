/** What requests can do with alerts: list them, close one, and try a channel. */

import { randomUUID } from 'node:crypto';
import { channelNamed, unknownChannel } from '../common/alert-routing.js';
import type { Clock } from '../common/clock.js';
import { NotFound } from '../common/errors.js';
import type { AlertPage, AlertsQuery, AlertView, ChannelTest, ChannelView } from '../wire/alerts.js';
import type { LinkTo } from './channels/channel.js';
import type { Channel } from './channels/configured.js';
import { detailsOf, type Message, messageText, pathOf, SERVER } from './model.js';
import type { AlertRecorder } from './recorder.js';
import type { AlertStore, ListedAlert, Outbox } from './stores.js';

interface ServiceParts {
  store: AlertStore;
  outbox: Outbox;
  recorder: AlertRecorder;
  channels: readonly Channel[];
  linkTo: LinkTo;
  clock: Clock;
  org: { getOrgId(): string };
}

function viewOf({ alert, deliveries }: ListedAlert, linkTo: LinkTo): AlertView {
  const { id, problem, status, occurrences, firstTime, lastTime } = alert;
  return {
    id,
    type: problem.type,
    state: status.state === 'closed' ? 'closed' : 'open',
    scheduleName: problem.scheduleName || undefined,
    workflowId: problem.workflowId,
    message: messageText(problem),
    details: detailsOf(problem),
    url: linkTo(pathOf(problem)),
    occurrences,
    firstTime,
    lastTime,
    ...(status.state === 'closed' && { closedTime: status.time, closedBy: status.cause }),
    deliveries,
  };
}

export class AlertService {
  constructor(private readonly parts: ServiceParts) {}

  async list(query: AlertsQuery, signal?: AbortSignal): Promise<AlertPage> {
    const { store, org, linkTo } = this.parts;
    const found = await store.list(org.getOrgId(), { ...query, size: query.size + 1 }, signal);
    const page = found.slice(0, query.size);
    const next = found.length > page.length ? page.at(-1)?.position : undefined;
    return { results: page.map((listed) => viewOf(listed, linkTo)), next };
  }

  /** Harmless when the alert is closed already. */
  close(id: string): Promise<void> {
    const { store, recorder, org } = this.parts;
    const orgId = org.getOrgId();
    return store.transaction((tx) =>
      recorder.change(tx, [], async (plan) => {
        const alert = await tx.find(orgId, id);
        if (!alert) throw new NotFound(`There is no alert with the id '${id}'`);
        if (alert.status.state !== 'closed') plan.close(alert, 'request');
      }),
    );
  }

  async channels(): Promise<ChannelView[]> {
    const status = await this.parts.outbox.status();
    return this.parts.channels.map(({ name, type, tags, catchAll }) => {
      return { name, type, tags: [...tags], catchAll, pending: 0, ...status.get(name) };
    });
  }

  /** Sends one message now, past the outbox. An incident that it opens is resolved at once. */
  async test(name: string, signal: AbortSignal): Promise<ChannelTest> {
    const { channels, clock } = this.parts;
    const channel = channelNamed(channels, name);
    if (!channel) throw new NotFound(unknownChannel(channels, name));
    const id = randomUUID();
    const headline = `This is a test of the alert channel "${channel.name}". Nothing is wrong`;
    const message: Message = {
      id,
      alertId: id,
      kind: 'first',
      time: clock.now(),
      problem: { ...SERVER, type: 'test', slot: 0, headline, details: {} },
      occurrences: 1,
      totalOccurrences: 1,
      resolves: [],
    };
    let attempt = await channel.sender.send(message, signal);
    if (attempt.outcome === 'delivered' && channel.needsResolve) {
      attempt = await channel.sender.send(
        { ...message, kind: 'resolve', resolves: [id] },
        new AbortController().signal,
      );
    }
    return attempt.outcome === 'delivered' ? { delivered: true } : { delivered: false, error: attempt.error };
  }
}
