/** Asks the server for its warnings about the files. Unchanged resources count too, so `--strict` gives a stable answer. */

import { batchesOf } from '../../common/batches.js';
import { stringifyJson } from '../../common/json.js';
import { MAX_BULK_SIZE } from '../../wire/replies.js';
import type { Api } from '../client/api.js';
import type { Findings } from './findings.js';
import { ofKind, type Resource } from './kinds.js';
import type { ServerState } from './server-state.js';

const BATCH_BYTES = 2 ** 20;
const LISTS = { task: 'tasks', workflow: 'workflows', schedule: 'schedules' } as const;

export async function checkWarnings(
  api: Api,
  resources: readonly Resource[],
  server: ServerState,
  findings: Findings,
): Promise<void> {
  const assumeRegistered = ofKind(resources, 'workflow').map(({ value: { name, version } }) => ({ name, version }));
  const storedZones = new Map(server.schedule.map(({ name, zoneId }) => [name, zoneId]));
  // A schedule keeps its stored zone when the file has none.
  const sent = ({ kind, value }: Resource): object =>
    kind === 'schedule' ? { ...value, zoneId: value.zoneId || storedZones.get(value.name) } : value;
  const limits = {
    rows: MAX_BULK_SIZE,
    bytes: BATCH_BYTES,
    bytesOf: ({ value }: Resource) => stringifyJson(value).length,
  };
  for (const kind of ['task', 'workflow', 'schedule'] as const) {
    for (const batch of batchesOf(ofKind(resources, kind), limits)) {
      const reply = await api.getWarnings({ [LISTS[kind]]: batch.map(sent), assumeRegistered });
      for (const [index, { entry }] of batch.entries()) {
        for (const { field = '', message } of reply[LISTS[kind]][index] ?? [])
          findings.warn(entry, { path: field, message });
      }
    }
  }
}
