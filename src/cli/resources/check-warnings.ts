/** Asks the server for its warnings about the files. Unchanged resources count too, so `--strict` gives a stable answer. */

import { batchesOf } from '../../common/batches.js';
import type { FieldProblem } from '../../common/errors.js';
import { groupBy } from '../../common/group-by.js';
import { stringifyJson } from '../../common/json.js';
import { MAX_BULK_SIZE } from '../../wire/replies.js';
import type { Api } from '../client/api.js';
import { inParallel } from '../client/in-parallel.js';
import { ofKind, type Resource } from './kinds.js';
import type { ServerState } from './server-state.js';

const BATCH_BYTES = 2 ** 20;
/** Enough that the server does not wait for this process. */
const BATCHES_AT_ONCE = 3;
const LISTS = { task: 'tasks', workflow: 'workflows', schedule: 'schedules' } as const;

/** The warnings of each resource that has any. */
export async function askForWarnings(
  api: Api,
  resources: readonly Resource[],
  server: ServerState,
): Promise<Map<Resource, FieldProblem[]>> {
  const assumeRegistered = ofKind(resources, 'workflow').map(({ value: { name, version } }) => ({ name, version }));
  const schedules = new Map(server.schedule.map((stored) => [stored.name, stored]));
  // A schedule keeps its stored zone and policy when the file has none. Sending the policy saves the server a look-up.
  const sent = ({ kind, value }: Resource): object => {
    if (kind !== 'schedule') return value;
    const stored = schedules.get(value.name);
    return Object.assign({}, value, {
      zoneId: value.zoneId || stored?.zoneId,
      policy: value.policy ?? stored?.policy ?? {},
    });
  };
  const limits = {
    rows: MAX_BULK_SIZE,
    bytes: BATCH_BYTES,
    bytesOf: ({ value }: Resource) => stringifyJson(value).length,
  };
  const found = new Map<Resource, FieldProblem[]>();
  for (const kind of ['task', 'workflow', 'schedule'] as const) {
    const ask = async (batch: Resource[]): Promise<void> => {
      const reply = await api.getWarnings({ [LISTS[kind]]: batch.map(sent), assumeRegistered });
      for (const [index, resource] of batch.entries()) {
        const problems = reply[LISTS[kind]][index]?.map(({ field = '', message }) => ({ path: field, message }));
        if (problems?.length) found.set(resource, problems);
      }
    };
    await inParallel([...batchesOf(groupedByCron(ofKind(resources, kind)), limits)], ask, BATCHES_AT_ONCE);
  }
  return found;
}

/** The server checks each distinct timing once in a request. */
function groupedByCron(resources: readonly Resource[]): Resource[] {
  const groups = groupBy(resources, ({ kind, value }) => (kind === 'schedule' ? value.cronExpression : undefined));
  return [...groups.values()].flat();
}
