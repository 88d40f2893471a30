/** Keys, single sign-on and the settings that they need together. */

import type { Credentials } from '../client/connection.js';
import { StartupError } from '../common/errors.js';
import type { Settings } from '../config/settings.js';
import { comparableId, type KeyOptions, Keys, secretOf } from '../http/auth/keys.js';
import { type ProxyUserOptions, proxyUser } from '../http/auth/proxy-user.js';
import { isLoopback } from '../http/exposure.js';
import type { HttpServer } from '../http/server.js';
import { SqlRevokedTokens } from '../storage/revoked-tokens.js';
import { ROLES } from '../wire/access.js';
import type { Platform } from './part.js';

export function needsCredentials({ auth, keys, proxyUsers }: Settings): boolean {
  return auth.keyId !== undefined || keys.length > 0 || proxyUsers.userHeader !== undefined;
}

function namedKey({ name, role, secret, secretFile }: Settings['keys'][number]): KeyOptions {
  const setting = `downbeat.auth.keys.${name}`;
  if (!role) throw new StartupError(`Set ${setting}.role to one of ${ROLES.join(', ')}.`);
  if (secret && !secretFile) return { id: name, role, secret: { text: secret } };
  if (secretFile && !secret) return { id: name, role, secret: { file: secretFile } };
  throw new StartupError(`Set exactly one of ${setting}.secret and ${setting}.secret-file.`);
}

function keysOf({ auth: { keyId, keySecret }, keys }: Settings): KeyOptions[] {
  if (keyId === undefined && keySecret === undefined) return keys.map(namedKey);
  if (keyId === undefined || keySecret === undefined) {
    throw new StartupError('Credentials need both downbeat.auth.key-id and downbeat.auth.key-secret; only one is set.');
  }
  if (keys.some(({ name }) => comparableId(name) === comparableId(keyId))) {
    throw new StartupError(`downbeat.auth.key-id and downbeat.auth.keys both name the key "${keyId}". Rename one.`);
  }
  return [{ id: keyId, role: 'admin', secret: { text: keySecret } }, ...keys.map(namedKey)];
}

/** The first key with the `admin` role, for the program that embeds the server. */
export async function adminCredentials(settings: Settings): Promise<Credentials | undefined> {
  const key = keysOf(settings).find(({ role }) => role === 'admin');
  // The server reports a secret file that cannot be read.
  const keySecret = key && (await secretOf(key).catch(() => undefined));
  return key && keySecret ? { keyId: key.id, keySecret } : undefined;
}

function proxyUsersOf({ server, proxyUsers }: Settings): ProxyUserOptions | undefined {
  const { userHeader, groupsHeader, defaultRole, ...groups } = proxyUsers;
  const hasGroups = ROLES.some((role) => groups[role].length > 0);
  const refuse = (problem: string): never => {
    throw new StartupError(`Single sign-on needs ${problem}.`);
  };
  if (userHeader === undefined) {
    return groupsHeader || defaultRole || hasGroups ? refuse('downbeat.auth.proxy.user-header') : undefined;
  }
  if (server.trustedProxies.length === 0) refuse("the proxy's address in downbeat.http.trusted-proxies");
  if (hasGroups && !groupsHeader) refuse('downbeat.auth.proxy.groups-header, to find out who is in a group');
  if (!hasGroups && !defaultRole)
    refuse('downbeat.auth.proxy.default-role, or groups such as downbeat.auth.proxy.admin-groups');
  return { userHeader, groupsHeader, defaultRole, groups };
}

/** Refuses incomplete settings, and settings that would leave the server open by accident. */
export function checkExposure(settings: Settings): void {
  const { server, auth } = settings;
  keysOf(settings);
  proxyUsersOf(settings);
  if (!needsCredentials(settings) && !auth.allowUnauthenticated && !isLoopback(server.host)) {
    throw new StartupError(
      `Listening on ${server.host} would let other machines in without credentials. ` +
        'Set downbeat.auth.key-id and downbeat.auth.key-secret, or pass --allow-unauthenticated.',
    );
  }
}

export async function wireAccess({ api, proxies }: HttpServer, platform: Platform): Promise<void> {
  const { settings, database, clock, log } = platform;
  if (!needsCredentials(settings)) return;
  const { Tokens } = await import('../http/auth/tokens.js');
  const { requireCredentials } = await import('../http/auth/authentication.js');
  const { tokenRoutes } = await import('../http/auth/token-routes.js');
  const keys = await Keys.load(keysOf(settings), log);
  const tokens = new Tokens(keys, new SqlRevokedTokens(database), settings.auth.tokenLifetime, clock);
  const users = proxyUsersOf(settings);
  requireCredentials(api, tokens, (request) => users && proxyUser(request, proxies, users));
  tokenRoutes(api, keys, tokens, platform);
}
