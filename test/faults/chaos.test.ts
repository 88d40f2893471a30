import { expect, it } from 'vitest';
import { FAULTLESS } from '../support/servers/runs.mjs';
import { hasPgBouncer, hasPostgres } from '../support/servers.js';
import { runChaos } from './chaos.mjs';

it.skipIf(!hasPostgres || !hasPgBouncer)(
  'three nodes lose no slot and double none through kills, freezes, cut connections and a crash of PostgreSQL',
  { timeout: 400_000 },
  async () => {
    const outcome = await runChaos({ seed: 1, rounds: 1 });
    expect(outcome).toMatchObject(FAULTLESS);
    expect(outcome.slots).toBeGreaterThan(4000);
  },
);
