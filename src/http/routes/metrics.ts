/** The route that Prometheus scrapes. */

import type { Registry } from 'prom-client';
import { type Routes, textReply } from '../api.js';

export function metricsRoutes(registry: Registry, open: boolean): Routes {
  const schema = {
    operationId: 'getMetrics',
    summary: "This node's metrics, in Prometheus's text format",
    tags: ['Operations'],
    response: { 200: textReply },
  };
  return (api) => {
    api.get('/metrics', { config: { open }, schema }, async (_request, reply) =>
      reply.type(registry.contentType).send(await registry.metrics()),
    );
  };
}
