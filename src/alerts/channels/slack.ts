/** Posts to a Slack incoming webhook, within its limits: one message a second, and 3,000 characters in a section. */

import { SECOND } from '../../common/clock.js';
import { type Message, messageText, pathOf } from '../model.js';
import { escapeChat, type LinkTo, type Sender, type Summary, timesSuffix } from './channel.js';
import { Endpoint } from './endpoint.js';

const LONGEST_SECTION = 3000;
const LONGEST_EXAMPLE = 250;

/** Escapes the text, and cuts it to `length` without splitting an entity or a character. */
function fitted(text: string, length: number): string {
  const escaped = escapeChat(text);
  if (escaped.length <= length) return escaped;
  return `${escaped.slice(0, length - 1).replace(/&[a-z]*$|[\ud800-\udbff]$/, '')}…`;
}

/** Users' text goes in a `plain_text` block, where `*`, `_` and `@here` mean nothing. `text` is for notifications. */
function bodyOf(escaped: string, url: string, label: string): string {
  const link = `<${escapeChat(url)}|${label}>`;
  return JSON.stringify({
    text: `${escaped} ${link}`,
    blocks: [
      { type: 'section', text: { type: 'plain_text', text: escaped, emoji: false } },
      { type: 'context', elements: [{ type: 'mrkdwn', text: link, verbatim: true }] },
    ],
    unfurl_links: false,
  });
}

function wordsOf({ kind, problem, totalOccurrences }: Message): string {
  return `${kind === 'reminder' ? `Still open${timesSuffix(totalOccurrences)}: ` : ''}${messageText(problem)}`;
}

function summaryOf({ counts, examples }: Summary): string {
  const total = [...counts.values()].reduce((sum, count) => sum + count, 0);
  const byType = [...counts].map(([type, count]) => `${count} ${type}`).join(', ');
  const lines = examples.map((message) => `• ${fitted(wordsOf(message).replace(/\s+/g, ' '), LONGEST_EXAMPLE)}`);
  const rest = total > examples.length ? [`and ${total - examples.length} more`] : [];
  return [`Downbeat has ${total} new alerts: ${byType}`, ...lines, ...rest].join('\n');
}

export function slackSender(url: string, linkTo: LinkTo): Sender {
  const endpoint = new Endpoint(url, 30 * SECOND);
  return {
    atOnce: 1,
    restAfter: () => SECOND,
    send(message, signal) {
      const { problem } = message;
      const label = problem.workflowId ? 'Open the run' : problem.scheduleName ? 'Open the schedule' : 'Open Downbeat';
      return endpoint.post(bodyOf(fitted(wordsOf(message), LONGEST_SECTION), linkTo(pathOf(problem)), label), signal);
    },
    sendSummary: (summary, signal) =>
      endpoint.post(bodyOf(summaryOf(summary), linkTo('/alerts'), 'Open all alerts'), signal),
  };
}
