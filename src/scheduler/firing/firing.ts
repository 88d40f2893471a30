/** The loops that fire schedules, and what wakes each of them. */

import type { Events } from '../../common/events.js';
import { Loop, type Service } from '../../common/lifecycle.js';
import type { Log } from '../../common/log.js';
import type { Plan } from '../plan/plan.js';
import type { History, Leases, Settlement } from '../record-store.js';
import type { WorkflowStarter } from '../workflow-starter.js';
import { BacklogLane } from './backlog-lane.js';
import { ClaimLane } from './claim-lane.js';
import { GateLane } from './gate-lane.js';
import type { LaneParts } from './lane.js';
import { Pruner, type PruningOptions } from './pruner.js';
import { Recovery } from './recovery.js';

export interface FiringOptions extends PruningOptions {
  enabled: boolean;
  claimLoops: number;
  pollingInterval: number;
  firstBatchSize: number;
  catchUpRate: number;
}

export interface FiringParts extends LaneParts {
  leases: Leases;
  history: History;
  /** False when no other process can be using the database. */
  isShared: boolean;
  starter: WorkflowStarter;
  log: Log;
  events: Events;
}

export class Firing implements Service {
  readonly gate: GateLane;
  /** Empty on a node that does not fire. */
  readonly loops: Loop[];
  private readonly pruner: Pruner;
  private readonly sleepers: Record<'backlog' | 'gate' | 'recovery', Loop>;
  private stopListening: (() => void) | undefined;

  constructor(
    private readonly parts: FiringParts,
    private readonly options: FiringOptions,
  ) {
    const { clock, log, history } = parts;
    const loop = (name: string, lane: { turn(): Promise<number> }): Loop =>
      new Loop({ name, clock, log, turn: () => lane.turn() });
    const claimLanes = Array.from({ length: options.claimLoops }, () => new ClaimLane(parts, options));
    const isBusy = (): boolean => claimLanes.some((lane) => lane.isBusy);
    this.gate = new GateLane(parts);
    this.pruner = new Pruner(history, clock, options, isBusy);
    this.sleepers = {
      backlog: loop('backlog', new BacklogLane(parts, options.catchUpRate, isBusy)),
      gate: loop('gate', this.gate),
      recovery: loop('recovery', new Recovery(parts)),
    };
    const claiming = claimLanes.map((lane, index) => loop(index === 0 ? 'claim' : `claim-${index + 1}`, lane));
    this.loops = options.enabled ? [...claiming, ...Object.values(this.sleepers), loop('pruning', this.pruner)] : [];
  }

  async start(): Promise<void> {
    const { queue, leases, isShared } = this.parts;
    if (this.stopListening || !this.options.enabled) return;
    this.stopListening = queue.onChange(() => {
      for (const loop of this.loops) if (loop.name !== 'pruning') loop.wake();
    });
    // Whoever held these leases is gone, so there is no need to wait for them to run out.
    if (!isShared) await leases.expire('all');
    for (const loop of this.loops) await loop.start();
  }

  async stop(): Promise<void> {
    this.stopListening?.();
    this.stopListening = undefined;
    await Promise.all(this.loops.map((loop) => loop.stop()));
    await this.gate.drain();
    await this.parts.dispatcher.drain();
  }

  notePlan(plan: Plan): void {
    for (const entry of plan.moved) {
      if (entry.backlogTime !== undefined) this.sleepers.backlog.wake();
      if (entry.gateTime !== undefined) this.sleepers.gate.wake();
      if (entry.notes.hasDependents) this.pruner.noteRunKept(entry);
    }
    if (!this.options.enabled) return;
    // A record is kept until the gate has read it, so it may be due for pruning only now.
    for (const { scheduleName } of [...plan.runs, ...plan.forgottenRuns]) this.pruner.noteSettled(scheduleName);
  }

  noteSettled(settlements: readonly Settlement[]): void {
    const { events, log } = this.parts;
    let failures = 0;
    for (const settlement of settlements) {
      const { orgId, scheduleName, executionId, scheduledTime } = settlement.claim;
      if (settlement.state === 'POLLED') this.sleepers.recovery.wake();
      else if (this.options.enabled) this.pruner.noteSettled(scheduleName);
      if (settlement.state !== 'FAILED') continue;
      const { reason } = settlement;
      events.emit('slotFailed', { orgId, scheduleName, executionId, scheduledTime, reason });
      if (++failures <= 10) log.warn({ schedule: scheduleName, executionId, reason }, 'A slot failed to start');
    }
  }
}
