/** What may name a database: a `postgres://` URL, or the path of a SQLite file. */

export function isPostgresUrl(url: string): boolean {
  return /^postgres(ql)?:\/\//i.test(url);
}

/** Throws what is wrong. Only the scheme is quoted, because the rest may hold a password. */
export function checkDatabaseUrl(url: string): void {
  const scheme = /^([a-z][\w+.-]+):/i.exec(url)?.[1];
  const isPath = scheme === undefined && url !== '' && !/:\/\/|\b(host|dbname|password)=/.test(url);
  if (isPath || isPostgresUrl(url)) return;
  const advice = scheme === 'jdbc' ? '; leave out "jdbc:"' : '';
  const given = scheme === undefined ? '' : `, not a "${scheme}:" URL`;
  throw new Error(`must be the path of a SQLite file or a postgres:// URL${given}${advice}`);
}
