/** The parameters of a PostgreSQL URL. Messages name parameters and never quote the URL, which may hold a password. */

import { StartupError } from '../../common/errors.js';
import type { Log } from '../../common/log.js';
import { suggestion } from '../../common/suggest.js';
import type { DatabaseOptions } from '../database.js';

const UNDERSTOOD = [
  ...['host', 'port', 'user', 'password', 'currentSchema', 'options', 'application_name', 'client_encoding'],
  ...['ssl', 'sslmode', 'sslcert', 'sslkey', 'sslrootcert', 'sslnegotiation', 'uselibpqcompat'],
  ...['statement_timeout', 'lock_timeout', 'idle_in_transaction_session_timeout', 'query_timeout'],
  'fallback_application_name',
];

const ALTERNATIVES = new Map([
  ['schema', 'currentSchema'],
  ['search_path', 'currentSchema'],
  ['dbname', "the URL's path"],
  ['applicationname', 'application_name'],
  ['connect_timeout', 'downbeat.database.connect-timeout'],
  ['connecttimeout', 'downbeat.database.connect-timeout'],
  ['sockettimeout', 'downbeat.database.query-timeout'],
]);

const parametersOf = (url: string): URLSearchParams => new URLSearchParams(/\?(.*)/s.exec(url)?.[1]);

/** As in the driver, a later parameter overrides an earlier one. */
export const parameterOf = (url: string, name: string): string | undefined =>
  parametersOf(url).getAll(name).at(-1) || undefined;

export function withParameters(url: string, parameters: Record<string, string>): string {
  return `${url}${url.includes('?') ? '&' : '?'}${new URLSearchParams(parameters)}`;
}

export function warnOfIgnoredParameters({ url, directUrl = '' }: DatabaseOptions, log: Log): void {
  for (const name of new Set([...parametersOf(url).keys(), ...parametersOf(directUrl).keys()])) {
    if (UNDERSTOOD.includes(name)) continue;
    const alternative = ALTERNATIVES.get(name.toLowerCase());
    const advice = alternative ? `use ${alternative}` : suggestion(name, UNDERSTOOD);
    log.warn({}, `The PostgreSQL URL's parameter "${name}" is ignored; ${advice}`);
  }
}

export function refuseSeveralHosts(url: string): void {
  const hosts = /^\w+:\/\/(?:[^/?]*@)?([^/?@]*)(?:[/?][^@]*)?$/.exec(url)?.[1] ?? '';
  if (/,|%2c/i.test(hosts + (parameterOf(url, 'host') ?? ''))) {
    throw new StartupError(
      'The PostgreSQL URL names several hosts, which is not supported. Give one address that always leads to the ' +
        "primary, such as the cluster's writer endpoint or a proxy. Downbeat reconnects to it after a failover.",
    );
  }
}
