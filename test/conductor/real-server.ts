/** Every suite that needs the real Conductor, on one stack: first forty days back to make old history, then today. */

import { beforeAll, describe } from 'vitest';
import { cleanerEngineContract } from '../retention/engine-contract.js';
import { atSuiteEnd, clientOf } from '../support/app.js';
import { faketimeMissing } from '../support/conductor.js';
import { stackMissing, stackNamed, startStack } from '../support/servers/stacks.mjs';
import { emptyDatabase, postgresUrl } from '../support/stores.js';
import { attachedEngine } from './harness.js';
import { agedHistory, makeOldHistory } from './suites/aged-history.js';
import { alerts } from './suites/alerts.js';
import { anyServer } from './suites/any-server.js';
import { cleaning } from './suites/cleaning.js';
import { holdsAndErasure } from './suites/holds-and-erasure.js';
import { indexFaults } from './suites/index-faults.js';
import { indexingOff } from './suites/indexing-off.js';
import { lostReplies } from './suites/lost-replies.js';
import { oneUrl } from './suites/one-url.js';
import { scheduling } from './suites/scheduling.js';
import { searching } from './suites/searching.js';
import { starterContract } from './suites/starter-contract.js';

export function againstStack(name) {
  const stack = stackNamed(name);
  const missing = stackMissing(stack) ?? (stack.store !== 'sqlite' && !postgresUrl ? 'PostgreSQL' : undefined);
  describe.skipIf(missing)(`Conductor ${name}${missing ? ` (needs ${missing})` : ''}`, () => {
    const server = { ...stack };
    const atEnd = atSuiteEnd();
    beforeAll(async () => {
      const isAged = !faketimeMissing && stack.index !== 'none';
      const { conductor, searchServer, stop } = await startStack(stack, {
        postgresUrl: stack.store === 'postgres' ? await emptyDatabase('postgres', atEnd) : undefined,
        daysAgo: isAged ? 40 : 0,
      });
      atEnd(stop);
      const { origin, url } = conductor;
      Object.assign(server, { origin, url, searchServer, api: clientOf(origin) });
      if (!isAged) return;
      server.old = await makeOldHistory(server.api);
      await conductor.restart();
    }, 600_000);

    suitesFor(server);
  });
}

export function suitesFor(server) {
  const engine = async (settings) => ({ ...(await attachedEngine(server.url, { settings })), api: server.api });
  const isIndexed = server.index !== 'none';
  const text = server.store === 'mysql' ? 'žluť 検査' : 'žluť 🐝';
  // First, because it compares all that the server holds.
  if (isIndexed) describe('old history', () => agedHistory(server));
  describe('any server', () => anyServer(server));
  describe("as the scheduler's engine", () => starterContract(engine, { isIndexed, text }));
  describe('one URL', () => oneUrl(server));
  describe('alerts', () => alerts(server));
  if (!isIndexed) return void describe('indexing off', () => indexingOff(server));
  describe('cleaning', () => cleaning(server));
  describe('holds and erasure', () => holdsAndErasure(server));
  describe('searching', () => searching(server));
  describe("as the cleaner's engine", () => cleanerEngineContract(engine));
  describe('lost replies', () => lostReplies(server));
  describe('scheduling', () => scheduling(server));
  if (server.hasSearchServer) describe('faults of the index', () => indexFaults(server));
}
