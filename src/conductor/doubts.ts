/**
 * Decides about a start that may have arrived. It is absent only after look-ups have found nothing for the settling
 * time, which runs only between look-ups that were answered, while the server is up, and once the request is over.
 */

import { LRUCache } from 'lru-cache';
import { SECOND } from '../common/clock.js';
import { messageOf } from '../common/errors.js';
import type { StartLedger, StartOutcome } from '../scheduler/workflow-starter.js';
import type { Server } from './client.js';
import type { LookUp, Sighting, Wanted } from './look-up.js';

export interface Doubt extends Wanted {
  /** When the request had surely left, or been given up. */
  overAt: number;
}

interface Watch {
  /** The time for which look-ups have found nothing. */
  watched: number;
  /** The server's uptime at the end of the last look-up, if that one counts. */
  lastEmptyAt?: number;
  /** Noted at the start of the watch, so that even a lagging index shows them by its end. */
  knownRunIds: string[];
}

const MOST_WATCHES = 100_000;
const MOST_KNOWN_RUNS = 5;
const SHORTEST_INTERVAL = SECOND / 2;

const unknown = (why: string): StartOutcome => ({
  kind: 'refused',
  reason: `outcome unknown: the start was sent, no reply came, and ${why}. It was not sent again; check in Conductor`,
});

export class Doubts {
  private readonly watches = new LRUCache<string, Watch>({ maxSize: MOST_WATCHES, sizeCalculation: () => 1 });

  constructor(
    private readonly lookUp: LookUp,
    private readonly server: Pick<Server, 'availability' | 'clock'>,
    private readonly settlingTime: number,
  ) {}

  /** One look-up, and what follows from it. Never throws. */
  async examine(doubt: Doubt, ledger: StartLedger): Promise<StartOutcome | 'absent'> {
    const key = `${doubt.executionId} ${doubt.sentAt}`;
    const watch = this.watches.get(key) ?? { watched: 0, knownRunIds: [] };
    this.watches.set(key, watch);
    try {
      const result = await this.look(doubt, watch, ledger);
      if (result === 'absent' || result.kind !== 'deferred') this.watches.delete(key);
      return result;
    } catch (error) {
      watch.lastEmptyAt = undefined;
      const reason = `The start may have arrived, and looking it up failed: ${messageOf(error)}`;
      const retryAt = Math.max(this.server.clock.now() + SECOND, this.server.availability.resumeAt);
      // Look-ups that fail on a server which is up are no outage, or the schedule would wait for them for ever.
      const outage = this.server.availability.obstacle() !== undefined;
      return { kind: 'deferred', reason, retryAt, inDoubt: true, outage };
    }
  }

  private async look(doubt: Doubt, watch: Watch, ledger: StartLedger): Promise<StartOutcome | 'absent'> {
    const beganAt = this.server.availability.uptime();
    const sighting = await this.lookUp.find(doubt);
    if (sighting.workflowId) return { kind: 'started', workflowId: sighting.workflowId };
    if (sighting.emptyRoutes.length === 0) throw new Error("neither of Conductor's look-ups gives a whole answer");

    if (watch.knownRunIds.length === 0) watch.knownRunIds = (await ledger.knownRunIds()).slice(0, MOST_KNOWN_RUNS);
    watch.watched += Math.max(beganAt - (watch.lastEmptyAt ?? beganAt), 0);
    if (watch.watched >= this.settlingTime) return this.conclude(sighting, watch);

    const now = this.server.clock.now();
    watch.lastEmptyAt = now >= doubt.overAt ? this.server.availability.uptime() : undefined;
    const interval = Math.min(Math.max(this.settlingTime / 10, SHORTEST_INTERVAL), this.settlingTime - watch.watched);
    const retryAt = Math.ceil(now < doubt.overAt ? Math.min(now + interval, doubt.overAt) : now + interval);
    const reason = 'The start may have arrived, and is being looked for';
    // An outage must not use up the retry time. This watch ends with the settling time anyway.
    return {
      kind: 'deferred',
      reason,
      retryAt,
      inDoubt: true,
      outage: this.server.availability.wasAwaySince(doubt.sentAt),
    };
  }

  private async conclude({ trace, emptyRoutes }: Sighting, watch: Watch): Promise<StartOutcome | 'absent'> {
    if (trace) return unknown(trace);
    const canSee = await this.lookUp.canSee(emptyRoutes, watch.knownRunIds);
    return canSee ? 'absent' : unknown("Conductor's look-ups do not show even the runs that are known to exist");
  }
}
