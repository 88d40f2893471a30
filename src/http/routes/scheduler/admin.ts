/** Conductor's switches for the scheduler as a whole. They are GETs because its clients call them so. */

import { z } from 'zod';
import type { Scheduler } from '../../../scheduler/scheduler.js';
import { flag } from '../../../wire/fields.js';
import type { Api } from '../../api.js';
import { BASE } from './parameters.js';

const tags = ['Operations'];
const SAMPLE_SIZE = 10;
const done = z.object({ status: z.string() });

export function adminRoutes(api: Api, { admin }: Scheduler): void {
  api.get(
    `${BASE}/admin/pause`,
    {
      exposeHeadRoute: false,
      schema: { operationId: 'pauseFiring', summary: 'Stop all firing, on every node', tags, response: { 200: done } },
    },
    async ({ caller }) => {
      await admin.setFiringPaused(true, caller);
      return { status: 'done' };
    },
  );
  api.get(
    `${BASE}/admin/resume`,
    {
      exposeHeadRoute: false,
      schema: {
        operationId: 'resumeFiring',
        summary: 'Resume all firing. The pause counts as an outage; after a restore, its slots are recorded as missed',
        tags,
        querystring: z.object({
          runMissed: flag.optional().describe('After a restore, count the time as an outage too'),
        }),
        response: {
          200: done.extend({ schedulesWithMissedSlots: z.int().optional().describe('Only after a restore') }),
        },
      },
    },
    async ({ caller, query }) => ({
      status: 'done',
      schedulesWithMissedSlots: await admin.resumeFiring(caller, query.runMissed),
    }),
  );
  api.get(
    `${BASE}/admin/requeue`,
    {
      exposeHeadRoute: false,
      schema: {
        operationId: 'requeueRecords',
        summary: 'Retry the starts whose records are still POLLED and whose lease has expired',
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
