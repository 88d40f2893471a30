/** Reports this node's time zone data in health and the metrics, and warns when it is old or differs between nodes. */

import type { HealthReport } from '../common/health.js';
import { Loop } from '../common/lifecycle.js';
import { staleZoneData, ZONE_DATA_VERSION as version } from '../cron/zone-data.js';
import { zoneRoutes } from '../http/routes/zones.js';
import { ANNOUNCE_EVERY, announceZoneData } from '../storage/zone-data-versions.js';
import type { Part, Platform } from './part.js';

export function wireZoneData({ database, clock, log, events }: Platform): Part {
  let others: string[] = [];
  let logged: string | undefined;
  const warning = (): string | undefined =>
    others.length === 0
      ? staleZoneData(version, clock.now())
      : `This node has time zone data ${version}, and another has ${others.join(', ')}, so they may disagree on when a slot is. Install the same version of moment-timezone on every node.`;
  const health = (): HealthReport => ({ healthy: true, warning: warning(), details: { version } });

  const tick = async (): Promise<number> => {
    const differed = others.length > 0;
    if (database.dialect === 'postgres') others = await announceZoneData(database, version, clock.now());
    if (differed && others.length === 0) events.emit('zoneDataAgreed');
    const current = warning();
    if (current && current !== logged) log.warn({ version }, current);
    logged = current;
    return ANNOUNCE_EVERY;
  };
  return {
    services: [new Loop({ name: 'zone-data', clock, log, tick })],
    checks: [{ name: 'zone-data', health }],
    routes: [zoneRoutes()],
    gauges: [
      {
        name: 'downbeat_zone_data_info',
        help: 'The version of the time zone data.',
        label: 'version',
        read: () => ({ [version]: 1 }),
      },
      {
        name: 'downbeat_zone_data_warning',
        help: '1 when the time zone data is over a year old (stale), or another node has another version (differs).',
        label: 'cause',
        read: () => ({
          stale: Number(staleZoneData(version, clock.now()) !== undefined),
          differs: Number(others.length > 0),
        }),
      },
    ],
  };
}
