/** The HTTP server, with its guards, every part's routes and the routes for operators. */

import { VERSION } from '../common/version.js';
import { ZONE_DATA_VERSION } from '../cron/index.js';
import type { Routes } from '../http/api.js';
import { requireDeclaredPermissions } from '../http/auth/permissions.js';
import type { Gauge } from '../http/gauge.js';
import { createMetrics } from '../http/metrics.js';
import { serveOpenApi } from '../http/openapi.js';
import { doctorRoutes } from '../http/routes/doctor.js';
import { type HealthReader, healthReader, healthRoutes } from '../http/routes/health.js';
import { infoRoutes, type ServerInfo } from '../http/routes/info.js';
import { metricsRoutes } from '../http/routes/metrics.js';
import { webPageRoutes } from '../http/routes/web-page.js';
import { HttpServer } from '../http/server.js';
import { needsCredentials, wireAccess } from './access.js';
import { engineOf } from './database.js';
import { diagnosesOf } from './doctor.js';
import type { Part, Platform } from './part.js';

function nodeGauges(readHealth: HealthReader): Gauge[] {
  return [
    { name: 'downbeat_build_info', help: 'The version.', label: 'version', read: () => ({ [VERSION]: 1 }) },
    { name: 'downbeat_uptime_seconds', help: 'Time since the process started.', read: () => process.uptime() },
    { name: 'downbeat_resident_memory_bytes', help: 'Memory in use.', read: () => process.memoryUsage.rss() },
    {
      name: 'downbeat_healthy',
      help: '1 for each part that works, else 0.',
      label: 'part',
      read: async () => Object.fromEntries((await readHealth()).map(({ name, healthy }) => [name, Number(healthy)])),
    },
  ];
}

export async function wireHttp(platform: Platform, parts: readonly Part[], tenantHook?: Routes): Promise<HttpServer> {
  const { settings, database, events, log } = platform;
  const info: ServerInfo = {
    version: VERSION,
    defaultZone: settings.scheduler.defaultZone,
    zoneData: ZONE_DATA_VERSION,
    engine: engineOf(settings),
    authentication: needsCredentials(settings),
  };
  const readHealth = healthReader([database, platform.clockGuard, ...parts.flatMap((part) => part.checks)]);
  const metrics = createMetrics(events, [...nodeGauges(readHealth), ...parts.flatMap((part) => part.gauges ?? [])]);
  const ownRoutes = [
    healthRoutes(readHealth),
    doctorRoutes(diagnosesOf(platform, parts, readHealth)),
    infoRoutes(info),
    metricsRoutes(metrics, settings.auth.openMetrics),
    webPageRoutes(settings.server.basePath),
  ];

  const { allowedHosts } = settings.auth;
  const needsToken = info.authentication && settings.proxyUsers.userHeader === undefined;
  const server = new HttpServer({ ...settings.server, allowedHosts, needsToken }, log);
  requireDeclaredPermissions(server.api);
  await serveOpenApi(server.api, info, settings.server.basePath);
  await wireAccess(server, platform);
  tenantHook?.(server.api);
  for (const routes of [...parts.flatMap((part) => part.routes), ...ownRoutes]) routes(server.api);
  return server;
}
