/** Every benchmark, in the order in which they run. */

import { fileURLToPath } from 'node:url';
import { Program } from '../test/support/servers/program.mjs';
import { cases as attached } from './attached.mjs';
import { cases as attachedCleaner } from './attached-cleaner.mjs';
import { cases as chaos } from './chaos.mjs';
import { cases as cleaner } from './cleaner.mjs';
import { cases as conductorScheduler } from './conductor-scheduler.mjs';
import { cases as herd } from './herd.mjs';
import { cases as history } from './history.mjs';
import { cases as idle } from './idle.mjs';
import { cases as lateness } from './lateness.mjs';
import { cases as overload } from './overload.mjs';
import { cases as peers } from './peers/index.mjs';
import { cases as requests } from './requests.mjs';
import { cases as soak } from './soak.mjs';
import { cases as steady } from './steady.mjs';
import { cases as upgrade } from './upgrade.mjs';
import { cases as workers } from './workers.mjs';

/** In a process of its own, because it also times the first use of each zone. */
const cron = {
  name: 'cron',
  runs: 1,
  async measure({ quick }) {
    const script = fileURLToPath(new URL('cron.mjs', import.meta.url));
    const output = await new Program(process.execPath, [script, ...(quick ? [5000] : [])]).succeeded();
    const { coldHerd, microsecondsPerSlot } = JSON.parse(output);
    const perSlot = Object.entries(microsecondsPerSlot).map(([name, value]) => [`${name}Microseconds`, value]);
    return { coldHerdMs: coldHerd.ms, ...Object.fromEntries(perSlot) };
  },
};

export const allCases = [
  herd,
  peers,
  lateness,
  overload,
  requests,
  history,
  idle,
  workers,
  cleaner,
  attached,
  attachedCleaner,
  conductorScheduler,
  steady,
  cron,
  upgrade,
  soak,
  chaos,
].flat();
