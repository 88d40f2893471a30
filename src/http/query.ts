/** Query strings as Conductor's clients write them. */

import { parse } from 'node:querystring';
import { InvalidInput } from '../common/errors.js';
import type { Api } from './api.js';

/** `+` is a space, and an empty value (`sort=`) counts as absent. */
export function parseQuery(text: string): Record<string, unknown> {
  return Object.fromEntries(Object.entries(parse(text, '&', '=', { maxKeys: 0 })).filter(([, value]) => value));
}

function isDecodable(text: string): boolean {
  try {
    decodeURIComponent(text);
    return true;
  } catch {
    return false;
  }
}

/** The parser would put U+FFFD in place of what it cannot decode. */
export function refuseUndecodableQueries(api: Api): void {
  api.addHook('onRequest', ({ url }, _reply, done) => {
    const pairs = url.includes('%') && url.includes('?') ? url.slice(url.indexOf('?') + 1).split('&') : [];
    const name = pairs.find((pair) => !isDecodable(pair))?.split('=')[0];
    if (name === undefined) return done();
    done(InvalidInput.at(name.slice(0, 100), 'is not percent-encoded UTF-8; write a percent sign as %25'));
  });
}
