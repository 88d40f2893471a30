/** Conductor's switches for the scheduler as a whole. They are GETs because its clients call them so. */

import { z } from 'zod';
import type { Scheduler } from '../../../scheduler/scheduler.js';
import type { Api } from '../../api.js';
import { BASE } from './parameters.js';

const tags = ['Operations'];
const SAMPLE_SIZE = 10;

export function adminRoutes(api: Api, { admin }: Scheduler): void {
  for (const [action, summary] of [
    ['pause', 'Stop all firing, on every node'],
    ['resume', 'Fire again; the pause counts as an outage'],
  ]) {
    api.get(
      `${BASE}/admin/${action}`,
      {
        exposeHeadRoute: false,
        schema: { operationId: `${action}Firing`, summary, tags, response: { 200: z.object({ status: z.string() }) } },
      },
      async ({ caller }) => {
        await admin.setFiringPaused(action === 'pause', caller);
        return { status: 'done' };
      },
    );
  }
  api.get(
    `${BASE}/admin/requeue`,
    {
      exposeHeadRoute: false,
      schema: {
        operationId: 'requeueRecords',
        summary: 'Take up stale POLLED records now',
        tags,
        response: { 200: z.object({ sampleIds: z.array(z.string()), 'recordIds.size': z.int() }) },
      },
    },
    async () => {
      const ids = await admin.requeue();
      return { sampleIds: ids.slice(0, SAMPLE_SIZE), 'recordIds.size': ids.length };
    },
  );
}
