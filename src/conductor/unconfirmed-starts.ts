/**
 * Decides about a start that may have arrived. It is absent only after look-ups that are shown to work have found
 * nothing for the settling time. That time runs only between look-ups that were answered, while the server is up, and
 * once the request is over.
 */

import { LRUCache } from 'lru-cache';
import { SECOND } from '../common/clock.js';
import { messageOf } from '../common/errors.js';
import type { StartLedger, StartOutcome } from '../scheduler/workflow-starter.js';
import type { ConductorClient, Server } from './client.js';
import { LookUp, type LookUpResult, type Route } from './look-up.js';
import { LookUpCheck } from './look-up-check.js';
import { Search, SearchFailed } from './search.js';
import type { StartMarks } from './start-marks.js';
import { StoreScan } from './store-scan.js';
import { Workflows } from './workflows.js';

export interface UnconfirmedStart extends StartMarks {
  /** When the request had surely left, or been given up. */
  overAt: number;
}

export interface LookUps {
  lookUp: LookUp;
  check: LookUpCheck;
  storeScan: StoreScan;
}

export function lookUpsOn(client: ConductorClient): LookUps {
  const [search, workflows] = [new Search(client), new Workflows(client)];
  const lookUp = new LookUp(client, search, workflows);
  return { lookUp, check: new LookUpCheck(lookUp, search, workflows), storeScan: new StoreScan(client, workflows) };
}

interface Progress {
  /** The time for which look-ups have found nothing. */
  emptyFor: number;
  /** The server's uptime at the end of the last look-up, if that one counts. */
  lastEmptyAt?: number;
  /** Noted when the settling time begins, so that even a lagging index shows them by its end. */
  knownRunIds: string[];
  /**
   * Set once the index has been down. Conductor does not index again what it failed to index, so from then on only the
   * routes that answered meanwhile, and therefore read the store, can show that the workflow is absent.
   */
  storeRoutes?: Route[];
}

type Finding = StartOutcome | 'absent';

const MOST_STARTS = 100_000;
const MOST_KNOWN_RUNS = 5;
const SHORTEST_INTERVAL = SECOND / 2;
/** Each look-up that fails makes Conductor log a stack trace. */
const INDEX_DOWN_INTERVAL = 2 * SECOND;

const unknown = (why: string): StartOutcome => ({
  kind: 'refused',
  reason: `outcome unknown: the start was sent, no reply came, and ${why}. It was not sent again; check in Conductor`,
});

const lookAgain = (reason: string, retryAt: number, outage: boolean): StartOutcome => ({
  kind: 'deferred',
  reason,
  retryAt,
  inDoubt: true,
  outage,
});

export class UnconfirmedStarts {
  private readonly progress = new LRUCache<string, Progress>({ maxSize: MOST_STARTS, sizeCalculation: () => 1 });

  constructor(
    private readonly lookUps: LookUps,
    private readonly server: Pick<Server, 'availability' | 'clock'>,
    private readonly settlingTime: number,
  ) {}

  /** One look-up, and what follows from it. Never throws. */
  async examine(start: UnconfirmedStart, startLog: StartLedger): Promise<Finding> {
    const { availability, clock } = this.server;
    const key = `${start.executionId} ${start.sentAt}`;
    const progress = this.progress.get(key) ?? { emptyFor: 0, knownRunIds: [] };
    this.progress.set(key, progress);
    try {
      const finding = await this.look(start, progress, startLog);
      if (finding === 'absent' || finding.kind !== 'deferred') this.progress.delete(key);
      return finding;
    } catch (error) {
      progress.lastEmptyAt = undefined;
      if (error instanceof SearchFailed) {
        progress.storeRoutes ??= [];
        const reason = `The start may have arrived, and Conductor's index is down: ${error.message}`;
        return lookAgain(reason, clock.now() + INDEX_DOWN_INTERVAL, true);
      }
      const reason = `The start may have arrived, and looking it up failed: ${messageOf(error)}`;
      // Other failures on a server that is up are no outage, or the schedule would wait for them for ever.
      return lookAgain(reason, Math.max(clock.now() + SECOND, availability.resumeAt), !!availability.obstacle());
    }
  }

  private async look(start: UnconfirmedStart, progress: Progress, startLog: StartLedger): Promise<Finding> {
    const { availability, clock } = this.server;
    const beganAt = availability.uptime();
    const result = await this.lookUps.lookUp.find(start);
    if (result.workflowId) return { kind: 'started', workflowId: result.workflowId };
    if (result.indexFailure) {
      // A route that answers just as the index returns must not pass for one that reads the store.
      progress.storeRoutes = result.emptyRoutes.filter((route) => progress.storeRoutes?.includes(route) ?? true);
      throw result.indexFailure;
    }
    if (result.emptyRoutes.length === 0) throw new Error("neither of Conductor's look-ups gives a complete answer");

    if (progress.knownRunIds.length === 0) {
      progress.knownRunIds = (await startLog.knownRunIds()).slice(0, MOST_KNOWN_RUNS);
    }
    progress.emptyFor += Math.max(beganAt - (progress.lastEmptyAt ?? beganAt), 0);
    if (progress.emptyFor >= this.settlingTime) return this.conclude(start, result, progress);

    const now = clock.now();
    progress.lastEmptyAt = now >= start.overAt ? availability.uptime() : undefined;
    const remaining = this.settlingTime - progress.emptyFor;
    const interval = Math.min(Math.max(this.settlingTime / 10, SHORTEST_INTERVAL), remaining);
    const retryAt = Math.ceil(now < start.overAt ? Math.min(now + interval, start.overAt) : now + interval);
    // An outage must not use up the retry time. The settling time ends this wait anyway.
    const outage = availability.wasAwaySince(start.sentAt) || progress.storeRoutes !== undefined;
    return lookAgain('The start may have arrived, and is being looked for', retryAt, outage);
  }

  private async conclude(start: UnconfirmedStart, result: LookUpResult, progress: Progress): Promise<Finding> {
    const workflowId = await this.lookUps.storeScan.find(start);
    if (workflowId) return { kind: 'started', workflowId };
    if (result.unreadable) return unknown(result.unreadable);
    const routes = result.emptyRoutes.filter((route) => progress.storeRoutes?.includes(route) ?? true);
    if (routes.length === 0) return unknown("Conductor's index was down, so it may never list the workflow");

    switch (await this.lookUps.check.reliability(routes, start, progress.knownRunIds)) {
      case 'reliable':
        return 'absent';
      case 'indexing-off':
        return unknown("Conductor's indexing is off");
      case 'name-not-shown':
        return unknown(`Conductor's look-ups show no other run of ${start.workflowName}, so they may be unable to`);
      case 'behind': {
        Object.assign(progress, { emptyFor: 0, lastEmptyAt: undefined, knownRunIds: [], storeRoutes: [] });
        const reason = "The start may have arrived, and Conductor's look-ups do not show the latest runs yet";
        return lookAgain(reason, this.server.clock.now() + SECOND, false);
      }
    }
  }
}
