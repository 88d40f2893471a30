/** Every suite that needs the real Conductor, on one server: first forty days back to make old history, then today. */

import { beforeAll, describe } from 'vitest';
import { cleanerEngineContract } from '../retention/engine-contract.js';
import { atSuiteEnd, clientOf } from '../support/app.js';
import { conductorMissing, faketimeMissing, needingConductor, startConductor } from '../support/conductor.js';
import { emptyDatabase, postgresUrl } from '../support/stores.js';
import { attachedEngine } from './harness.js';
import { agedHistory, makeOldHistory } from './suites/aged-history.js';
import { lostReplies } from './suites/lost-replies.js';
import { oneUrl } from './suites/one-url.js';
import { scheduling } from './suites/scheduling.js';
import { searching } from './suites/searching.js';
import { starterContract } from './suites/starter-contract.js';

export function againstConductorOn(store) {
  const isMissing = conductorMissing || (store === 'postgres' && !postgresUrl);
  describe.skipIf(isMissing)(needingConductor(`Conductor on ${store}`), () => {
    const server = { store };
    const atEnd = atSuiteEnd();
    beforeAll(async () => {
      const conductor = await startConductor({
        postgresUrl: store === 'postgres' ? await emptyDatabase(store, atEnd) : undefined,
        daysAgo: faketimeMissing ? 0 : 40,
        atEnd,
      });
      Object.assign(server, { origin: conductor.origin, url: conductor.url, api: clientOf(conductor.origin) });
      if (faketimeMissing) return;
      server.old = await makeOldHistory(server.api);
      await conductor.restart();
    }, 600_000);

    // First, because it compares all that the server holds.
    describe('old history', () => agedHistory(server));
    describe('searching', () => searching(server));
    const engine = async () => ({ ...(await attachedEngine(server.url)), api: server.api });
    describe("as the scheduler's engine", () => starterContract(engine));
    describe("as the cleaner's engine", () => cleanerEngineContract(engine));
    describe('lost replies', () => lostReplies(server));
    describe('one URL', () => oneUrl(server));
    describe('scheduling', () => scheduling(server));
  });
}
