/** `apply --prune`: finds and deletes the owner's schedules and calendars that are no longer in the files. */

import type { JsonObject } from '../../common/json.js';
import { type Api, pathTo } from '../client/api.js';
import { inParallel } from '../client/in-parallel.js';
import { CALENDARS, SCHEDULES } from '../client/routes.js';
import { Failure } from '../failure.js';
import { dependencyDepths } from './dependencies.js';
import type { Findings } from './findings.js';
import { ofKind, type Resource } from './kinds.js';
import { normalize } from './normalize.js';
import type { RevisedResource, ServerState } from './server-state.js';

export interface Deletion {
  kind: 'schedule' | 'calendar';
  name: string;
  /** Deletions of one stage follow those of every lower stage, which may have referred to them. */
  stage: number;
  revision: number | undefined;
  before: JsonObject;
}

/** Also returns the server as it will be without them, which is what the files may refer to. */
export function planDeletions(
  resources: readonly Resource[],
  server: ServerState,
  owner: string,
  findings: Findings,
): { deletions: Deletion[]; remaining: ServerState } {
  const declared = (kind: Deletion['kind']): Set<string> =>
    new Set(ofKind(resources, kind).map(({ value }) => value.name));
  const inFiles = { schedule: declared('schedule'), calendar: declared('calendar') };
  const goes = (kind: Deletion['kind'], { name, managedBy }: RevisedResource): boolean =>
    managedBy === owner && !inFiles[kind].has(name);

  const depths = dependencyDepths([], server, findings);
  const deletions = (['schedule', 'calendar'] as const).flatMap((kind) =>
    server[kind]
      .filter((stored) => goes(kind, stored))
      .map((stored): Deletion => {
        const { name, revision } = stored;
        const stage = kind === 'calendar' ? 1 : -(depths.get(name) ?? 0);
        return { kind, name, stage, revision, before: normalize(kind, stored) };
      }),
  );
  const schedule = server.schedule.filter((stored) => !goes('schedule', stored));
  const calendar = server.calendar.filter((stored) => !goes('calendar', stored));

  const going = new Set(deletions.map(({ kind, name }) => `${kind} ${name}`));
  for (const { name, policy } of schedule.filter((stored) => !inFiles.schedule.has(stored.name))) {
    const upstreams = policy?.dependsOn?.map((upstream) => `schedule ${upstream.schedule}`) ?? [];
    const calendars = policy?.excludeCalendars?.map((excluded) => `calendar ${excluded}`) ?? [];
    for (const label of [...upstreams, ...calendars].filter((used) => going.has(used)))
      findings.conflicts.push(`${label} cannot be pruned: the schedule '${name}' uses it`);
  }
  return { deletions: deletions.sort((a, b) => a.stage - b.stage), remaining: { ...server, schedule, calendar } };
}

/** Each is deleted only if it is still as it was listed, so one that another owner has just taken over stays. */
export async function prune(
  api: Api,
  deletions: readonly Deletion[],
  deleted: (deletion: Deletion) => void,
): Promise<void> {
  const deleteOne = async (deletion: Deletion): Promise<void> => {
    const { kind, name, revision } = deletion;
    const path = pathTo(kind === 'schedule' ? SCHEDULES : CALENDARS, name);
    await api.call('DELETE', path, { ifMatch: revision }).catch((error: unknown) => {
      throw error instanceof Failure
        ? new Failure(error.exitCode, `deleting ${kind} ${name} failed: ${error.message}`)
        : error;
    });
    deleted(deletion);
  };
  for (const stage of new Set(deletions.map((deletion) => deletion.stage))) {
    await inParallel(
      deletions.filter((deletion) => deletion.stage === stage),
      deleteOne,
    );
  }
}
