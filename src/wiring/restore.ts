/** What a restored database needs: a warning in its health, and the route that resumes the cleaner. */

import { CLEANER_IS_PAUSED, FIRING_IS_PAUSED } from '../common/restore-pause.js';
import { cleanerPauseRoutes } from '../http/routes/cleaner-pause.js';
import { isFiringPaused } from '../storage/scheduler/firing-switch.js';
import { restorePause } from '../storage/transfer/marks.js';
import type { Part, Platform } from './part.js';

export function wireRestore({ database, log }: Platform): Part {
  const [firing, cleaner] = [restorePause(database, 'firing'), restorePause(database, 'cleaner')];
  const warning = async (): Promise<string | undefined> => {
    const firingWaits = (await firing.isOn()) && (await isFiringPaused(database));
    const warnings = [
      ...(firingWaits ? [FIRING_IS_PAUSED] : []),
      ...((await cleaner.isOn()) ? [CLEANER_IS_PAUSED] : []),
    ];
    return warnings.join(' ') || undefined;
  };
  // The database has its own check, which reports a failure to read it.
  const health = async () => ({ healthy: true, warning: await warning().catch(() => undefined) });
  const announce = async (): Promise<void> => {
    const text = await warning();
    if (text) log.warn({}, text);
  };
  return {
    services: [{ start: announce, stop: async () => {} }],
    checks: [{ name: 'restore', health }],
    routes: [cleanerPauseRoutes(cleaner, log)],
  };
}
