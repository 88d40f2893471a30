/** The HTTP server, with every part's routes and the routes for operators. */

import { healthReader, healthRoutes } from '../http/routes/health.js';
import { infoRoutes } from '../http/routes/info.js';
import { webPageRoutes } from '../http/routes/web-page.js';
import { createHttpServer } from '../http/server.js';
import { VERSION } from '../version.js';
import type { Part, Platform } from './part.js';

export async function wireHttp({ settings, database, log }: Platform, parts: readonly Part[]) {
  const api = createHttpServer(log);
  const engine = settings.conductor.url ? 'attached' : 'built-in';
  healthRoutes(healthReader([database, ...parts.flatMap((part) => part.checks)]))(api);
  infoRoutes({ version: VERSION, engine, authentication: false })(api);
  webPageRoutes()(api);
  for (const routes of parts.flatMap((part) => part.routes)) routes(api);
  return {
    listen: () => api.listen({ host: settings.server.host, port: settings.server.port }),
    admit: () => {},
    drain: async () => void (await api.close()),
  };
}
