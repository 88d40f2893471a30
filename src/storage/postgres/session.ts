/** Opens the node's own connection, and finds out whether the server behind it will do. */

import pg from 'pg';
import { messageOf, StartupError } from '../../common/errors.js';
import type { DatabaseOptions } from '../database.js';
import { addressOf, clientConfigs } from './client-config.js';
import { PostgresConnection } from './connection.js';

const OLDEST_VERSION = 13;
const NO_TLS = 'The server does not support SSL connections';

export interface Session {
  connection: PostgresConnection;
  /** Installations in different schemas of one database do not hear each other. */
  channel: string;
  /** A pooler lends a different session for each transaction, so LISTEN would be left behind in one of them. */
  isPooled: boolean;
}

export type Reached = Session & { config: pg.ClientConfig };

interface ServerInfo {
  encoding: string;
  version: number;
  pid: number;
  channel: string;
}

function problemWith({ encoding, version }: ServerInfo): string | undefined {
  if (encoding !== 'UTF8')
    return `its encoding is ${encoding}, and text would be refused or changed. Create it as UTF8`;
  return version < OLDEST_VERSION ? `it is version ${version}, and ${OLDEST_VERSION} or later is needed` : undefined;
}

export async function openSession(config: pg.ClientConfig, timeout: number): Promise<Session> {
  const client = new pg.Client(config);
  const connection = new PostgresConnection(client, timeout);
  try {
    await client.connect();
    const [server] = (
      await connection.run<ServerInfo>(`SELECT current_setting('server_encoding') AS encoding,
        current_setting('server_version_num')::int / 10000 AS version, pg_backend_pid() AS pid,
        'downbeat_' || abs(hashtext(coalesce(current_schema(), ''))::bigint) AS channel`)
    ).rows;
    const problem = server && problemWith(server);
    if (!server || problem) throw new Error(problem);
    // A pooler makes up the process id that it greets a client with.
    return { connection, channel: server.channel, isPooled: 'processID' in client && client.processID !== server.pid };
  } catch (error) {
    client.connection.stream.destroy();
    throw error;
  }
}

/** At start-up: the way to the server that works, with the session that proved it. */
export async function reach(url: string, options: DatabaseOptions): Promise<Reached> {
  const [best, fallback] = clientConfigs(url, options);
  const address = addressOf(best);
  const open = async (config: pg.ClientConfig): Promise<Reached> => ({
    config,
    ...(await openSession(config, options.connectTimeout)),
  });
  try {
    return await open(best).catch((error: unknown) =>
      fallback && messageOf(error) === NO_TLS ? open(fallback) : Promise.reject(error),
    );
  } catch (error) {
    const reason = messageOf(error).replace(
      /^SASL: .*password must be .*/,
      'it asks for a password, and none is given',
    );
    throw new StartupError(`Cannot use PostgreSQL at ${address}: ${reason}.`);
  }
}
