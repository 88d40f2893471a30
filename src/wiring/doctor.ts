/** The checks of `downbeat doctor`: those of every node, then each part's own. */

import { type Diagnosis, ok, problem, warning } from '../common/diagnosis.js';
import { VERSION } from '../common/version.js';
import { ZONE_DATA_VERSION } from '../cron/zone-data.js';
import type { HealthReader } from '../http/routes/health.js';
import { readMetadata } from '../storage/metadata.js';
import { FORMAT_KEY } from '../storage/migrations/formats.js';
import { engineOf } from './database.js';
import type { Part, Platform } from './part.js';

const DATABASES = { sqlite: 'SQLite, for one node', postgres: 'PostgreSQL, for any number of nodes' };
/** The parts of /health that have a check of their own. */
const CHECKED_APART = ['database', 'conductor', 'zone-data'];

export function diagnosesOf(
  { settings, database }: Platform,
  parts: readonly Part[],
  readHealth: HealthReader,
): Diagnosis[] {
  const node: Diagnosis = {
    name: 'Downbeat',
    remedy: "Read the server's log for the cause. Restart it if a loop makes no progress.",
    async examine() {
      const results = (await readHealth()).filter(({ name }) => !CHECKED_APART.includes(name));
      const faults = results.filter((one) => !one.healthy).map((one) => `${one.name}: ${one.errorMessage}`);
      if (faults.length > 0) return problem(faults.join('; '), this.remedy);
      const warnings = results.flatMap((one) => one.warning ?? []);
      if (warnings.length > 0) return warning(warnings.join(' '), "Follow the message; the server's log has more.");
      return ok(`Version ${VERSION}, ${engineOf(settings)} engine; every loop is working`);
    },
  };
  const store: Diagnosis = {
    name: 'Database',
    remedy: 'Check downbeat.database.url, that the database is up and accepts writes, and that its disk has space.',
    async examine() {
      const { healthy, message } = await database.health();
      if (!healthy) throw new Error(message ?? 'The database does not answer');
      return ok(`${DATABASES[database.dialect]}; data format ${await readMetadata(database, FORMAT_KEY)}`);
    },
  };
  const zoneData: Diagnosis = {
    name: 'Time zone data',
    remedy: 'Run the latest Downbeat on every node.',
    async examine() {
      const message = (await readHealth()).find(({ name }) => name === 'zone-data')?.warning;
      return message ? warning(message, this.remedy) : ok(`Version ${ZONE_DATA_VERSION}`);
    },
  };
  return [node, store, zoneData, ...parts.flatMap((part) => part.diagnoses ?? [])];
}
