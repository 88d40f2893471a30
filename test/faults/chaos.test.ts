import { expect, it } from 'vitest';
import { FAULTLESS } from '../support/servers/runs.mjs';
import { hasPgBouncer, hasPostgres } from '../support/servers.js';
import { runChaos } from './chaos.mjs';

it.skipIf(!hasPostgres || !hasPgBouncer)(
  'three nodes lose no slot, outcome, alert or archived run, and double no slot, through kills, freezes, cut connections and a crash of PostgreSQL',
  { timeout: 400_000 },
  async () => {
    const outcome = await runChaos({ seed: 1, rounds: 1 });
    expect(outcome).toMatchObject(FAULTLESS);
    expect(outcome).toMatchObject({ failuresWithoutAlert: 0, notInArchive: 0, wrongOutcomes: 0 });
    expect(outcome).toMatchObject({ overGroupLimit: 0, groupSlotsLost: 0 });
    expect(Math.min(outcome.failures, outcome.archived)).toBeGreaterThan(200);
    expect(outcome.slots).toBeGreaterThan(4000);
  },
);
