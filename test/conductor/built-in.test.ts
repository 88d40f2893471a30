/** The starter's contract, on the built-in engine and on a Downbeat that is attached to it. */

import { describe, onTestFinished } from 'vitest';
import { wireEngine } from '../../src/wiring/engine.js';
import { testApp } from '../support/app.js';
import { onEachStore } from '../support/stores.js';
import { attachedEngine } from './harness.js';
import { starterContract } from './suites/starter-contract.js';

onEachStore("the built-in engine as the scheduler's engine", (store) =>
  starterContract(async () => {
    const api = await testApp({ store });
    const { starter, services } = wireEngine(api.platform);
    onTestFinished(async () => {
      for (const service of services.toReversed()) await service.stop();
    });
    for (const service of services) await service.start();
    return { starter, api };
  }),
);

describe("another Downbeat as the scheduler's engine", () =>
  starterContract(async () => {
    const api = await testApp();
    return { ...(await attachedEngine(api.url)), api };
  }));
