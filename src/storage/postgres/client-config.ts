/** How to reach PostgreSQL. `sslmode` means what it means to psql, and no startup parameter upsets PgBouncer. */

import pg from 'pg';
import { SECOND } from '../../common/clock.js';
import { messageOf, StartupError } from '../../common/errors.js';
import type { DatabaseOptions } from '../database.js';
import { parameterOf, refuseSeveralHosts, withParameters } from './url-parameters.js';

const SSL_MODES = ['disable', 'allow', 'prefer', 'require', 'no-verify', 'verify-ca', 'verify-full'];

const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);
types.setTypeParser(pg.types.builtins.NUMERIC, Number);

function tlsParameters(sslmode: string | undefined, caFile: string | undefined): Record<string, string> {
  if (sslmode === 'no-verify' && !caFile) return { sslmode };
  const mode = caFile && sslmode !== 'verify-ca' ? 'verify-full' : sslmode === 'allow' ? 'prefer' : sslmode;
  return { uselibpqcompat: 'true', ...(mode && { sslmode: mode }), ...(caFile && { sslrootcert: caFile }) };
}

/** `sslrootcert=system` means the authorities that Node trusts. As in psql, the host name must be checked too. */
function systemTls(sslmode = 'verify-full'): Record<string, string> {
  if (sslmode !== 'verify-full')
    throw new StartupError(`sslrootcert=system needs sslmode=verify-full, not ${sslmode}.`);
  return { uselibpqcompat: 'true', sslmode, sslrootcert: '' };
}

/** The ways that the URL allows, best first: `sslmode=prefer` falls back to no TLS. */
export function clientConfigs(url: string, options: DatabaseOptions): [pg.ClientConfig, ...pg.ClientConfig[]] {
  const sslmode = parameterOf(url, 'sslmode') ?? process.env.PGSSLMODE;
  if (sslmode && !SSL_MODES.includes(sslmode))
    throw new StartupError(`sslmode must be one of ${SSL_MODES.join(', ')}.`);
  if (url.includes('#')) throw new StartupError('The PostgreSQL URL holds a #. In a password, write it as %23.');
  refuseSeveralHosts(url);
  const configWith = (tls: Record<string, string>): pg.ClientConfig => ({
    connectionString: withParameters(url, tls),
    connectionTimeoutMillis: options.connectTimeout,
    fallback_application_name: 'downbeat-scheduler',
    keepAlive: true,
    keepAliveInitialDelayMillis: 30 * SECOND,
    types,
  });
  const trustsSystem = parameterOf(url, 'sslrootcert') === 'system' && !options.caFile;
  const tls = trustsSystem ? systemTls(sslmode) : tlsParameters(sslmode, options.caFile);
  return tls.sslmode === 'prefer' ? [configWith(tls), configWith({ sslmode: 'disable' })] : [configWith(tls)];
}

/** Host, port and database, without the password. Throws if the URL or a file that it names cannot be read. */
export function addressOf(config: pg.ClientConfig): string {
  try {
    const { host, port, database } = new pg.Client(config);
    return `${host}:${port}/${database}`;
  } catch (error) {
    const advice =
      error instanceof TypeError || error instanceof URIError ? ' Percent-encode / ? @ % in a password.' : '';
    throw new StartupError(`The PostgreSQL settings cannot be used: ${messageOf(error)}.${advice}`);
  }
}
