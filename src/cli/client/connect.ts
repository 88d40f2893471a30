/** Gives a command its server, from `--url` or from the variables that Conductor's own clients read. */

import type { Command } from 'commander';
import type { Clock } from '../../common/clock.js';
import { act } from '../action.js';
import { EXIT, Failure } from '../failure.js';
import type { Host } from '../terminal/host.js';
import type { Terminal } from '../terminal/terminal.js';
import { Api, type Credentials } from './api.js';

export interface Context {
  api: Api;
  terminal: Terminal;
  clock: Clock;
}

const DEFAULT_URL = 'http://127.0.0.1:8080';

export function withUrlOption(command: Command): Command {
  return command.option(
    '--url <url>',
    `the server, with or without /api (default: $CONDUCTOR_SERVER_URL, or ${DEFAULT_URL})`,
  );
}

/** Makes `work` the action of a command that calls the server. */
export function actOnServer(command: Command, host: Host, work: (context: Context) => Promise<void>): void {
  act(command, host, (terminal) => {
    const given = command.optsWithGlobals<{ url?: string }>().url ?? (host.env.CONDUCTOR_SERVER_URL || DEFAULT_URL);
    return work({ api: new Api(apiUrl(given.trim()), credentialsIn(host.env)), terminal, clock: host.clock });
  });
}

/** The refusal does not repeat the URL, which may hold a password. */
function apiUrl(given: string): string {
  const full = given.includes('://') ? given : `http://${given}`;
  const url = URL.canParse(full) ? new URL(full) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.search || url.hash) {
    throw new Failure(EXIT.invalid, `the server's URL must look like ${DEFAULT_URL} or https://example.com/api`);
  }
  if (url.username || url.password) {
    throw new Failure(EXIT.invalid, 'credentials go in CONDUCTOR_AUTH_KEY and CONDUCTOR_AUTH_SECRET, not in the URL');
  }
  return `${url.origin}${url.pathname.replace(/(\/api)?\/*$/, '')}/api`;
}

function credentialsIn({ CONDUCTOR_AUTH_KEY, CONDUCTOR_AUTH_SECRET }: NodeJS.ProcessEnv): Credentials | undefined {
  if (CONDUCTOR_AUTH_KEY && CONDUCTOR_AUTH_SECRET)
    return { keyId: CONDUCTOR_AUTH_KEY, keySecret: CONDUCTOR_AUTH_SECRET };
  if (!CONDUCTOR_AUTH_KEY && !CONDUCTOR_AUTH_SECRET) return undefined;
  throw new Failure(EXIT.invalid, 'set both CONDUCTOR_AUTH_KEY and CONDUCTOR_AUTH_SECRET, or neither');
}
