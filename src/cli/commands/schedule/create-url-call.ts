/** The `--http` options of `downbeat schedule create`. */

import { type Command, Option } from 'commander';
import { SECOND } from '../../../common/clock.js';
import { parseDuration } from '../../../common/duration.js';
import { InvalidInput, messageOf } from '../../../common/errors.js';
import type { JsonObject } from '../../../common/json.js';
import {
  hasBody,
  parseHeaders,
  problemInUrl,
  URL_CALL_DEFAULTS,
  URL_CALL_LIMITS,
  URL_CALL_METHODS,
  URL_CALL_WORKFLOW,
  urlCallWorkflow,
} from '../../../common/url-call.js';
import { integer, parseInput } from '../../../wire/fields.js';
import { collect } from '../../action.js';
import { textOrFile } from '../../resources/text.js';

export interface UrlCallOptions {
  http?: string;
  method?: string;
  header?: string[];
  body?: string;
  httpTimeout?: string;
  retries?: string;
}

export function withUrlCallOptions(command: Command): Command {
  const { timeoutSeconds, retries } = URL_CALL_DEFAULTS;
  const options = [
    new Option('--http <url>', 'call this URL instead of starting a registered workflow'),
    new Option('--method <method>', 'with --http (default: GET, or POST with --body)'),
    new Option('--header <name: value>', 'with --http, a header (repeatable)').argParser(collect),
    new Option('--body <text|@file>', "with --http, the request's body"),
    new Option(
      '--http-timeout <duration>',
      `with --http, how long to wait for the reply (default: ${timeoutSeconds}s)`,
    ),
    new Option('--retries <count>', `with --http, how often to retry a failed call (default: ${retries})`),
  ];
  for (const option of options) command.addOption(option.conflicts(['workflow', 'workflowVersion']));
  return command;
}

function timeoutSecondsOf(given: string | undefined): number {
  if (given === undefined) return URL_CALL_DEFAULTS.timeoutSeconds;
  const seconds = ((/[a-z]/i.test(given) && parseDuration(given)) || 0) / SECOND;
  if (Number.isInteger(seconds) && seconds >= 1 && seconds <= URL_CALL_LIMITS.timeoutSeconds) return seconds;
  throw InvalidInput.at('--http-timeout', 'must be whole seconds from 1s to 1h, with a unit, such as 30s or 5m');
}

function headersOf(lines: readonly string[]): Record<string, string> {
  try {
    return parseHeaders(lines);
  } catch (error) {
    throw InvalidInput.at('--header', messageOf(error));
  }
}

export async function urlCallFrom(
  url: string,
  options: UrlCallOptions,
): Promise<{ name: string; workflowDef: JsonObject }> {
  const problem = problemInUrl(url);
  if (problem) throw InvalidInput.at('--http', problem);
  const method = options.method?.trim().toUpperCase() ?? (options.body === undefined ? 'GET' : 'POST');
  if (!URL_CALL_METHODS.includes(method))
    throw InvalidInput.at('--method', `must be one of ${URL_CALL_METHODS.join(', ')}`);
  if (options.body && !hasBody(method))
    throw InvalidInput.at('--body', `cannot be sent with ${method}; use --method POST`);
  const workflowDef = urlCallWorkflow({
    url,
    method,
    headers: headersOf(options.header ?? []),
    body: await textOrFile(options.body ?? '').catch((error: unknown) => {
      throw InvalidInput.at('--body', messageOf(error));
    }),
    timeoutSeconds: timeoutSecondsOf(options.httpTimeout),
    retries: parseInput(
      integer(0, URL_CALL_LIMITS.retries),
      options.retries?.trim() ?? URL_CALL_DEFAULTS.retries,
      '--retries',
    ),
  });
  return { name: URL_CALL_WORKFLOW, workflowDef };
}
