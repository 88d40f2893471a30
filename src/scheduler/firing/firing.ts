/** Assembles the loops that fire schedules and keep their history, and wakes each when it may have work. */

import type { Clock } from '../../common/clock.js';
import type { TrustedTime } from '../../common/clock-guard.js';
import type { Events } from '../../common/events.js';
import type { HealthCheck } from '../../common/health.js';
import { Loop, type Service } from '../../common/lifecycle.js';
import type { Log } from '../../common/log.js';
import type { DueQueue } from '../due-queue.js';
import { type HistoryLimits, HistoryPruner } from '../history/history-pruner.js';
import { OutcomeTracker } from '../history/outcome-tracker.js';
import { type RecordLimits, RecordPruner } from '../history/record-pruner.js';
import type { HistoryUpkeep } from '../history/store.js';
import type { Planner } from '../planner.js';
import type { Leases, Records } from '../record-store.js';
import type { WorkflowStarter } from '../workflow-starter.js';
import { AdmissionLoop } from './admission-loop.js';
import { BacklogLoop } from './backlog-loop.js';
import { Capacity } from './capacity.js';
import { ClaimLoop } from './claim-loop.js';
import { CursorRepair } from './cursor-repair.js';
import { RecoveryLoop } from './recovery-loop.js';
import type { Signals } from './signals.js';
import { SlotPath } from './slot-path.js';

export interface FiringOptions extends RecordLimits, HistoryLimits {
  enabled: boolean;
  claimLoops: number;
  pollingInterval: number;
  firstBatchSize: number;
  catchUpRate: number;
  startRetryTime: number;
}

export interface FiringParts {
  queue: DueQueue;
  leases: Leases;
  records: Records;
  upkeep: HistoryUpkeep;
  /** False when no other process can be using the database. */
  isShared: boolean;
  planner: Planner;
  signals: Signals;
  starter: WorkflowStarter;
  clock: Clock;
  clockGuard: TrustedTime;
  log: Log;
  events: Events;
}

export class Firing implements Service {
  readonly path: SlotPath;
  readonly admission: AdmissionLoop;
  /** Empty on a node that does not fire. */
  readonly loops: Loop[] = [];
  readonly checks: HealthCheck[] = [];
  /** Those that a change on any node may give work. */
  private readonly claiming: Loop[] = [];
  private stopListening: (() => void) | undefined;

  constructor(
    private readonly parts: FiringParts,
    options: FiringOptions,
  ) {
    const { clock, log, signals } = parts;
    const capacity = new Capacity(parts.starter);
    const tracker = new OutcomeTracker(parts);
    this.path = new SlotPath({ ...parts, capacity, startRetryTime: options.startRetryTime });
    const shared = { ...parts, capacity, tracker, path: this.path };
    this.admission = new AdmissionLoop(shared);
    if (!options.enabled) return;

    const loop = (name: string, work: { tick(): Promise<number> }): Loop =>
      new Loop({ name, clock, log, tick: () => work.tick() });
    const claimLoops = Array.from({ length: options.claimLoops }, () => new ClaimLoop(shared, options));
    const isBusy = (): boolean => claimLoops.some((claimLoop) => claimLoop.isBusy);
    const woken = {
      backlog: loop('backlog', new BacklogLoop(shared, options.catchUpRate, isBusy)),
      admission: loop('admission', this.admission),
      recovery: loop('recovery', new RecoveryLoop(shared)),
    };
    const recordPruner = new RecordPruner(parts, options, isBusy);
    const historyPruner = new HistoryPruner(parts, options, isBusy);
    signals.on('historyGrew', (key) => {
      recordPruner.noteGrowth(key);
      historyPruner.noteGrowth(key);
    });
    const claims = claimLoops.map((work, index) => loop(index === 0 ? 'claim' : `claim-${index + 1}`, work));
    signals.on('wake', (name) => (name === 'claim' ? claims[0] : woken[name])?.wake());
    this.claiming = [...claims, ...Object.values(woken)];
    const repair = new CursorRepair(parts, () => repairLoop.wake());
    const repairLoop = loop('cursor-repair', repair);
    this.checks = [repair];
    const upkeep = [
      repairLoop,
      loop('outcomes', tracker),
      loop('pruning', recordPruner),
      loop('history-pruning', historyPruner),
    ];
    this.loops = [...this.claiming, ...upkeep];
  }

  async start(): Promise<void> {
    const { queue, leases, isShared } = this.parts;
    if (this.stopListening || this.loops.length === 0) return;
    this.stopListening = queue.onChange(() => {
      for (const loop of this.claiming) loop.wake();
    });
    // Whoever held these leases is gone, so there is no need to wait for them to run out.
    if (!isShared) await leases.expire('all');
    for (const loop of this.loops) await loop.start();
  }

  async stop(): Promise<void> {
    this.stopListening?.();
    this.stopListening = undefined;
    await Promise.all(this.loops.map((loop) => loop.stop()));
    await this.admission.drain();
    await this.path.drain();
  }
}
