/** JDBC's `currentSchema` parameter: the search path, whose first existing schema holds the tables. */

import { messageOf, StartupError } from '../../common/errors.js';
import type { Log } from '../../common/log.js';
import type { DatabaseOptions } from '../database.js';
import type { PostgresConnection } from './connection.js';
import { type Reached, reach } from './session.js';
import { parameterOf, withParameters } from './url-parameters.js';

interface Schema {
  name: string | null;
  hasOurTables: boolean;
}

/** The schema that the session uses, or would use with `searchPath`. */
async function schemaOf(connection: PostgresConnection, searchPath?: string): Promise<Schema> {
  const literal = searchPath && connection.client.escapeLiteral(searchPath);
  // Statements that are sent together share a transaction, and the setting ends with it.
  const { rows } = await connection.run<Schema>(`${literal ? `SELECT set_config('search_path', ${literal}, true);` : ''}
    SELECT current_schema() AS name,
      to_regclass(quote_ident(current_schema()) || '.downbeat_fact') IS NOT NULL AS "hasOurTables"`);
  return rows[0] ?? { name: null, hasOurTables: false };
}

/** Returns undefined when the session's own schema is the one to use. */
async function chooseSchema(connection: PostgresConnection, searchPath: string, log: Log): Promise<string | undefined> {
  const usual = await schemaOf(connection);
  const wanted = await schemaOf(connection, searchPath).catch((error: unknown) => {
    throw new StartupError(`currentSchema=${searchPath} cannot be used: ${messageOf(error)}.`);
  });
  if (usual.hasOurTables && !wanted.hasOurTables) {
    // Version 0.1 ignored the parameter.
    log.warn(
      { currentSchema: searchPath, used: usual.name },
      "currentSchema is not used, because Downbeat's tables are already in the default schema. Remove the parameter, or stop Downbeat and move the tables",
    );
    return undefined;
  }
  if (wanted.name === null) {
    throw new StartupError(
      `currentSchema=${searchPath} names no schema that this role may use. Create it with CREATE SCHEMA, owned by the role.`,
    );
  }
  return wanted.name === usual.name ? undefined : wanted.name;
}

/** Connects like `reach`, to the schema that `searchPath` selects. */
export async function reachSchema(
  url: string,
  searchPath: string | undefined,
  options: DatabaseOptions,
  log: Log,
): Promise<Reached> {
  const plain = await reach(url, options);
  if (searchPath === undefined) return plain;
  const schema = await chooseSchema(plain.connection, searchPath, log).catch(async (error: unknown) => {
    await plain.connection.client.end();
    throw error;
  });
  if (schema === undefined) return plain;
  await plain.connection.client.end();

  const identifier = plain.connection.client.escapeIdentifier(schema);
  const given = parameterOf(url, 'options') ?? process.env.PGOPTIONS ?? '';
  const startup = `${given} -c search_path=${identifier.replace(/[\\\s]/g, '\\$&')}`.trim();
  const reached = await reach(withParameters(url, { options: startup }), options).catch((error: unknown) => {
    if (!plain.isPooled) throw error;
  });
  if (reached && (await schemaOf(reached.connection)).name === schema) return reached;
  await reached?.connection.client.end();
  throw new StartupError(
    `The connection pooler does not pass currentSchema on. Run ALTER ROLE with "SET search_path = ${identifier}" for Downbeat's role, and restart the pooler.`,
  );
}
