/** Warns, once the server has first answered, of schedules that its own scheduler holds under one of our names. */

import { z } from 'zod';
import { HOUR, SECOND } from '../common/clock.js';
import { Unavailable } from '../common/errors.js';
import { Loop } from '../common/lifecycle.js';
import type { Log } from '../common/log.js';
import type { ConductorClient } from './client.js';
import type { Monitor } from './monitor.js';
import { isPassingFault, isSuccess, jsonOf } from './replies.js';

const theirSchedules = z.array(z.object({ name: z.string(), paused: z.boolean().nullish() }));
const MOST_WARNINGS = 100;

/** Answers with those of `names` that Downbeat has schedules for. */
type OursAmong = (names: readonly string[]) => Promise<string[]>;

async function findTwins(
  client: ConductorClient,
  oursAmong: OursAmong,
): Promise<z.output<typeof theirSchedules> | 'no-scheduler'> {
  const exchanged = await client.send({ operation: 'list', path: '/scheduler/schedules' });
  if (isPassingFault(exchanged)) throw new Unavailable("Conductor's own schedules could not be listed");
  // Before 3.30, or with its scheduler off, the route is not there.
  if (exchanged.kind === 'reply' && exchanged.status === 404) return 'no-scheduler';
  if (exchanged.kind !== 'reply' || !isSuccess(exchanged)) return [];
  const theirs = theirSchedules.safeParse(jsonOf(exchanged)).data ?? [];
  const ours = new Set(await oursAmong(theirs.map(({ name }) => name)));
  return theirs.filter(({ name }) => ours.has(name));
}

/** Looks again every hour, since schedules are saved on both sides at any time. Each twin is named once. */
export function watchForTwins(monitor: Monitor, client: ConductorClient, oursAmong: OursAmong, log: Log): Loop {
  const { server } = client;
  const named = new Set<string>();
  let noSchedulerAt: number | undefined;
  const tick = async (): Promise<number> => {
    if (server.availability.obstacle() !== undefined) return SECOND;
    // Conductor logs an error for a route that it lacks, and only a restart can give it a scheduler.
    const hasNoScheduler = noSchedulerAt !== undefined && !server.availability.wasAwaySince(noSchedulerAt);
    if (monitor.version === undefined || hasNoScheduler) return HOUR;
    const twins = await findTwins(client, oursAmong).catch((error: unknown) => {
      if (!(error instanceof Unavailable)) throw error;
    });
    if (!twins) return 5 * SECOND;
    if (twins === 'no-scheduler') {
      noSchedulerAt = server.clock.now();
      return HOUR;
    }
    const unnamed = twins.filter(({ name }) => !named.has(name));
    for (const { name, paused } of unnamed.slice(0, MOST_WARNINGS)) {
      log.warn(
        { scheduleName: name, pausedInConductor: paused === true, twins: twins.length },
        "Conductor's own scheduler has a schedule of the same name; each slot runs twice unless one of them is paused",
      );
    }
    for (const { name } of unnamed) named.add(name);
    return HOUR;
  };
  return new Loop({ name: 'twin-schedules', clock: server.clock, log, tick });
}
