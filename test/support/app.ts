/** The whole product inside the test's process, on a free port, and a small client for it. */

import { afterAll, onTestFinished } from 'vitest';
import { startApp } from '../../src/app.js';
import { parseJson, stringifyJson } from '../../src/common/json.js';
import { settingsFrom } from '../../src/config/settings.js';
import { jsonClient } from './servers/client.mjs';
import { emptyDatabase, testLog } from './stores.js';

/** A `jsonClient` that keeps 64-bit integers. */
export const clientOf = (url, defaultHeaders = {}) =>
  jsonClient(url, defaultHeaders, { parse: parseJson, stringify: stringifyJson });

/** Stops when the test ends. `settings` go by their keys; the other options are those of `startApp`. */
export async function testApp({ store = 'sqlite', settings = {}, atEnd = onTestFinished, ...options } = {}) {
  const databaseUrl = settings['downbeat.database.url'] ?? (await emptyDatabase(store, atEnd));
  // A test that moves its clock means that time to have passed.
  const defaults = { 'downbeat.port': 0, ...(options.clock && { 'downbeat.clock-jump-delay': 0 }) };
  const all = settingsFrom({ ...defaults, ...settings, 'downbeat.database.url': databaseUrl });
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
