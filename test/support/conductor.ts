/** The real Conductor server for tests. Starting one is slow, so let a whole file share it. */

import { conductorMissing, startConductor as start } from './servers/conductor.mjs';

export { CONDUCTOR_VERSION, conductorMissing, faketimeMissing } from './servers/conductor.mjs';

/** A suite's title, which says what is missing when the suite is skipped. */
export const needingConductor = (title) => (conductorMissing ? `${title} (needs ${conductorMissing})` : title);

/** Takes the options of servers/conductor.mjs. The caller must `stop()` it, or give an `atEnd` that will. */
export async function startConductor({ atEnd, ...options } = {}) {
  const server = await start(options);
  atEnd?.(() => server.stop());
  return server;
}
