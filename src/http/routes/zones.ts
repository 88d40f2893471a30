/** The server's time zone rules, so that the web page shows the same times whatever data the browser has. */

import { z } from 'zod';
import { SECOND } from '../../common/clock.js';
import { ZONE_DATA_VERSION, zoneNames, zoneRules } from '../../cron/zone-data.js';
import type { Routes } from '../api.js';

const FROM = Date.parse('2010-01-01T00:00:00Z');
const UNTIL = Date.parse('2100-01-01T00:00:00Z');

const zoneGroup = z.object({
  names: z.array(z.string()).describe('Zones that have the same rules in this period'),
  changes: z.array(z.int()).describe('When the offset changes, in epoch seconds'),
  offsets: z.array(z.int()).describe('Seconds east of UTC before each change, and after the last one'),
});
const zoneTable = z
  .object({
    version: z.string(),
    from: z.int().describe('The start of the period that the rules cover, in epoch milliseconds'),
    until: z.int(),
    zones: z.array(zoneGroup),
  })
  .meta({ id: 'ZoneTable' });

function buildTable(): z.output<typeof zoneTable> {
  const groups = new Map<string, z.output<typeof zoneGroup>>();
  const inSeconds = (times: readonly number[]): number[] => times.map((time) => time / SECOND);
  for (const name of zoneNames()) {
    const { changes = [], offsets = [] } = zoneRules(name) ?? {};
    const [first = 0, last = 0] = [FROM, UNTIL].map((edge) => changes.filter((change) => change < edge).length);
    const rules = {
      changes: inSeconds(changes.slice(first, last)),
      offsets: inSeconds(offsets.slice(first, last + 1)),
    };
    const key = JSON.stringify(rules);
    groups.set(key, { ...rules, names: [...(groups.get(key)?.names ?? []), name] });
  }
  return { version: ZONE_DATA_VERSION, from: FROM, until: UNTIL, zones: [...groups.values()] };
}

export function zoneRoutes(): Routes {
  let table: z.output<typeof zoneTable> | undefined;
  const schema = {
    operationId: 'getZones',
    summary: 'The names of the time zones, and their offsets from 2010 to 2099',
    tags: ['Operations'],
    response: { 200: zoneTable },
  };
  return (api) => {
    api.get('/api/zones', { config: { open: true }, schema }, async () => {
      table ??= buildTable();
      return table;
    });
  };
}
