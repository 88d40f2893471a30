/** A key for each role, named after it. */

import { clientOf } from '../support/app.js';

export const KEY_SETTINGS = Object.fromEntries(
  ['viewer', 'worker', 'operator', 'admin'].flatMap((role) => [
    [`downbeat.auth.keys.${role}.secret`, `${role} secret`],
    [`downbeat.auth.keys.${role}.role`, role],
  ]),
);

/** A client that sends the key's token. */
export async function logIn(app, keyId, keySecret = `${keyId} secret`) {
  const { token } = await app.post('/api/token', { keyId, keySecret });
  return clientOf(app.url, { 'x-authorization': token });
}
