/** The server's time zone rules. The browser's own may be older or newer, and would show other times than will run. */

import { useQuery } from '@tanstack/react-query';
import { answer, api } from '../api/client.js';
import type { components } from '../api/schema.js';

type ZoneTable = components['schemas']['ZoneTable'];

let loaded: (ZoneTable & { byName: Map<string, ZoneTable['zones'][number]> }) | undefined;

/** Loads the table, again whenever the server's version of it changes. False until there is one. */
export function useZoneTable(version: string | undefined): boolean {
  const { data } = useQuery({
    queryKey: ['zones', version],
    queryFn: async () => {
      if (loaded?.version === version) return true;
      const table = await answer(api.GET('/api/zones'));
      loaded = { ...table, byName: new Map(table.zones.flatMap((zone) => zone.names.map((name) => [name, zone]))) };
      return true;
    },
    enabled: version !== undefined,
  });
  return data ?? loaded !== undefined;
}

export const serverZoneNames = (): string[] => [...(loaded?.byName.keys() ?? [])].sort();

/** Milliseconds east of UTC. Undefined for a zone or a time that the table does not cover. */
export function serverOffset(zoneId: string, time: number): number | undefined {
  const zone = loaded?.byName.get(zoneId);
  if (!loaded || !zone || time < loaded.from || time >= loaded.until) return undefined;
  const next = zone.changes.findIndex((change) => change * 1000 > time);
  return (zone.offsets.at(next) ?? 0) * 1000;
}
