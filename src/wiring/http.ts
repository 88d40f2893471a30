/** The HTTP server, with its guards, every part's routes and the routes for operators. */

import { StartupError } from '../common/errors.js';
import { VERSION } from '../common/version.js';
import type { Settings } from '../config/settings.js';
import { ZONE_DATA_VERSION } from '../cron/index.js';
import type { Api } from '../http/api.js';
import { isLoopback } from '../http/exposure.js';
import type { Gauge } from '../http/gauge.js';
import { createMetrics } from '../http/metrics.js';
import { serveOpenApi } from '../http/openapi.js';
import { type HealthReader, healthReader, healthRoutes } from '../http/routes/health.js';
import { infoRoutes, type ServerInfo } from '../http/routes/info.js';
import { metricsRoutes } from '../http/routes/metrics.js';
import { webPageRoutes } from '../http/routes/web-page.js';
import { HttpServer } from '../http/server.js';
import { engineOf } from './database.js';
import type { Part, Platform } from './part.js';

/** Refuses settings that would leave the server open by accident. */
export function checkExposure({ server, auth }: Settings): void {
  if ((auth.keyId === undefined) !== (auth.keySecret === undefined)) {
    throw new StartupError('Credentials need both downbeat.auth.key-id and downbeat.auth.key-secret; only one is set.');
  }
  if (auth.keyId === undefined && !auth.allowUnauthenticated && !isLoopback(server.host)) {
    throw new StartupError(
      `Listening on ${server.host} would let other machines in without credentials. ` +
        'Set downbeat.auth.key-id and downbeat.auth.key-secret, or pass --allow-unauthenticated.',
    );
  }
}

async function wireAuthentication(api: Api, { settings, clock, log }: Platform): Promise<void> {
  const { keyId, keySecret, tokenLifetime } = settings.auth;
  if (keyId === undefined || keySecret === undefined) return;
  const { Tokens } = await import('../http/auth/tokens.js');
  const { requireTokens } = await import('../http/auth/authentication.js');
  requireTokens(api, new Tokens({ keyId, keySecret }, tokenLifetime, clock), { clock, log });
}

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

export async function wireHttp(platform: Platform, parts: readonly Part[]): Promise<HttpServer> {
  const { settings, database, events, log } = platform;
  const info: ServerInfo = {
    version: VERSION,
    zoneData: ZONE_DATA_VERSION,
    engine: engineOf(settings),
    authentication: settings.auth.keyId !== undefined,
  };
  const readHealth = healthReader([database, platform.clockGuard, ...parts.flatMap((part) => part.checks)]);
  const metrics = createMetrics(events, [...nodeGauges(readHealth), ...parts.flatMap((part) => part.gauges ?? [])]);
  const ownRoutes = [
    healthRoutes(readHealth),
    infoRoutes(info),
    metricsRoutes(metrics, settings.auth.openMetrics),
    webPageRoutes(),
  ];

  const { allowedHosts } = settings.auth;
  const server = new HttpServer({ ...settings.server, allowedHosts, authenticates: info.authentication }, log);
  await serveOpenApi(server.api, info);
  await wireAuthentication(server.api, platform);
  for (const routes of [...parts.flatMap((part) => part.routes), ...ownRoutes]) routes(server.api);
  return server;
}
