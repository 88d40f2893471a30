/** Ends the pause that a restore puts on the cleaner. */

import { z } from 'zod';
import type { Log } from '../../common/log.js';
import type { RestorePause } from '../../common/restore-pause.js';
import type { Routes } from '../api.js';

export function cleanerPauseRoutes(pause: RestorePause, log: Log): Routes {
  return (api) => {
    api.delete(
      '/api/retention/pause',
      {
        schema: {
          operationId: 'resumeCleaner',
          summary: 'Lets the cleaner delete again after the database was restored',
          tags: ['Retention'],
          response: { 200: z.object({ wasPaused: z.boolean() }) },
        },
      },
      async ({ actor }) => {
        const wasPaused = await pause.isOn();
        await pause.end();
        if (wasPaused) log.info({ actor }, 'The cleaner was resumed after a restore');
        return { wasPaused };
      },
    );
  };
}
