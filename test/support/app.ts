/** The whole product inside the test's process, on a free port, and a small client for it. */

import { afterAll, onTestFinished } from 'vitest';
import { startApp } from '../../src/app.js';
import { settingsFrom } from '../../src/config/settings.js';
import { parseJson, stringifyJson } from '../../src/json.js';
import { emptyDatabase, testLog } from './stores.js';

/** `call` answers `{status, body, headers}`; the verbs answer the body, and throw unless the status is 2xx. */
export function clientOf(url, defaultHeaders = {}) {
  const call = async (method, path, body, headers = {}) => {
    const reply = await fetch(url + path, {
      method,
      headers: { ...(body === undefined ? {} : { 'content-type': 'application/json' }), ...defaultHeaders, ...headers },
      body: body === undefined || typeof body === 'string' ? body : stringifyJson(body),
    });
    const text = await reply.text();
    const isJson = text !== '' && reply.headers.get('content-type')?.includes('json');
    return { status: reply.status, body: isJson ? parseJson(text) : text, headers: reply.headers };
  };
  const verb = (method) => async (path, body) => {
    const reply = await call(method, path, body);
    if (reply.status >= 300) throw new Error(`${method} ${path}: ${reply.status} ${stringifyJson(reply.body)}`);
    return reply.body;
  };
  return { url, call, get: verb('GET'), post: verb('POST'), put: verb('PUT'), delete: verb('DELETE') };
}

/** Stops when the test ends. `settings` go by their keys; the other options are those of `startApp`. */
export async function testApp({ store = 'sqlite', settings = {}, atEnd = onTestFinished, ...options } = {}) {
  const databaseUrl = settings['downbeat.database.url'] ?? (await emptyDatabase(store, atEnd));
  const all = settingsFrom({ 'downbeat.port': 0, ...settings, 'downbeat.database.url': databaseUrl });
  const app = await startApp(all, { log: testLog, ...options });
  let stopped: Promise<void> | undefined;
  const stop = () => {
    stopped ??= app.stop();
    return stopped;
  };
  atEnd(stop);
  return { ...app, ...clientOf(app.url), databaseUrl, stop };
}

/** An `atEnd` for what a whole suite shares. Call it while the suite is being declared. */
export function atSuiteEnd() {
  const cleanUps = [];
  afterAll(async () => {
    for (const cleanUp of cleanUps.toReversed()) await cleanUp();
  });
  return (cleanUp) => cleanUps.push(cleanUp);
}
