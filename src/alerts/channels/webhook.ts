/** Posts each message as JSON, signed as the Standard Webhooks specification describes when there is a secret. */

import { Webhook } from 'standardwebhooks';
import { type Clock, SECOND } from '../../common/clock.js';
import { detailsOf, type Message, messageText, pathOf } from '../model.js';
import { escapeChat, type LinkTo, type Sender, timesSuffix } from './channel.js';
import { Endpoint } from './endpoint.js';

function payloadOf({ id, alertId, time, problem, occurrences, totalOccurrences }: Message, linkTo: LinkTo): object {
  const message = messageText(problem);
  return {
    id,
    alertId,
    time,
    type: problem.type,
    scheduleName: problem.scheduleName || undefined,
    message,
    details: detailsOf(problem),
    occurrences,
    totalOccurrences,
    url: linkTo(pathOf(problem)),
    text: `Downbeat: ${escapeChat(message)}${timesSuffix(occurrences)}`,
  };
}

export function webhookSender(url: string, secret: string | undefined, linkTo: LinkTo, clock: Clock): Sender {
  const endpoint = new Endpoint(url);
  const signer = secret === undefined ? undefined : new Webhook(secret);
  return {
    atOnce: 20,
    restAfter: () => 0,
    send(message, signal) {
      const body = JSON.stringify(payloadOf(message, linkTo));
      const now = clock.now();
      const signature = signer && {
        'webhook-id': message.id,
        'webhook-timestamp': String(Math.floor(now / SECOND)),
        'webhook-signature': signer.sign(message.id, new Date(now), body),
      };
      return endpoint.post(body, signal, signature);
    },
  };
}
