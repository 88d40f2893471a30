/** Liveness (would a restart help?) apart from readiness (is this node doing its job?). */

import { z } from 'zod';
import { SECOND } from '../../common/clock.js';
import { messageOf } from '../../common/errors.js';
import type { HealthCheck, HealthReport } from '../../common/health.js';
import type { Routes } from '../api.js';
import { shareWhilePending, within } from '../probing.js';

const CHECK_TIMEOUT = 2 * SECOND;
/** Below the one second that a Kubernetes probe waits by default. */
const LIVENESS_TIMEOUT = 500;

const healthResult = z.object({
  name: z.string(),
  healthy: z.boolean(),
  stuck: z.boolean().optional(),
  errorMessage: z.string().optional(),
  warning: z.string().optional().describe('Something to put right, although the part works'),
  details: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).optional()).optional(),
});
type HealthResult = z.output<typeof healthResult>;

const healthReply = z.object({ healthy: z.boolean(), healthResults: z.array(healthResult) }).meta({ id: 'Health' });

export type HealthReader = (timeout?: number) => Promise<HealthResult[]>;

/** Callers share a check that is under way, so probes cannot pile up behind a slow database. */
export function healthReader(checks: readonly HealthCheck[]): HealthReader {
  const shared = checks.map((check) => ({ name: check.name, ask: shareWhilePending(async () => check.health()) }));
  return (timeout = CHECK_TIMEOUT) =>
    Promise.all(
      shared.map(async ({ name, ask }) => {
        const { message, ...report } = await within(timeout, ask()).catch(
          (error: unknown): HealthReport => ({ healthy: false, message: messageOf(error) }),
        );
        return { name, ...report, errorMessage: message };
      }),
    );
}

export function healthRoutes(read: HealthReader): Routes {
  const schemaOf = (operationId: string, summary: string) => ({
    operationId,
    summary,
    tags: ['Operations'],
    response: { 200: healthReply, 503: healthReply },
  });
  const config = { open: true, probe: true };
  const readiness = { '/health': 'getHealth', '/api/health': 'getApiHealth', '/health/ready': 'getReadiness' };

  return (api) => {
    for (const [path, operationId] of Object.entries(readiness)) {
      api.get(path, { config, schema: schemaOf(operationId, 'Whether every part works') }, async (_request, reply) => {
        const healthResults = await read();
        const healthy = healthResults.every((result) => result.healthy);
        return reply.code(healthy ? 200 : 503).send({ healthy, healthResults });
      });
    }
    const schema = schemaOf('getLiveness', 'Whether every loop makes progress; an outage elsewhere does not fail it');
    api.get('/health/live', { config, schema }, async (_request, reply) => {
      const stuck = (await read(LIVENESS_TIMEOUT)).filter((result) => result.stuck);
      return reply.code(stuck.length === 0 ? 200 : 503).send({ healthy: stuck.length === 0, healthResults: stuck });
    });
  };
}
