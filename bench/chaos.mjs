/** The long form of test/faults/chaos.test.ts: ten rounds of faults, on a PostgreSQL with durable commits. */

import { runChaos } from '../test/faults/chaos.mjs';

export const cases = [
  {
    name: 'chaos',
    runs: 1,
    onRequest: true,
    async measure({ quick, run }) {
      const onFault = (fault) => console.log(`  ${fault}`);
      const { faults, ...audit } = await runChaos({ seed: 100 + run, rounds: quick ? 1 : 10, durable: true, onFault });
      return { ...audit, ...faults };
    },
  },
];
