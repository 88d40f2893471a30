/** Real schedulers on a real database, with a clock and an engine that the test controls. */

import { setImmediate as tick } from 'node:timers/promises';
import { sql } from 'kysely';
import { onTestFinished } from 'vitest';
import { Events } from '../../src/common/events.js';
import { MOST_YIELDS } from '../../src/common/give-way.js';
import { settingsFrom } from '../../src/config/settings.js';
import { Scheduler } from '../../src/scheduler/scheduler.js';
import { HistoryWriter } from '../../src/storage/scheduler/history/writer.js';
import { schedulerStores } from '../../src/storage/scheduler/stores.js';
import { ManualClock } from '../support/manual-clock.js';
import { testDatabase, testLog } from '../support/stores.js';

/** A Monday at midnight, UTC. */
export const T0 = Date.parse('2027-01-04T00:00:00Z');
export const at = (seconds) => T0 + seconds * 1000;
export const range = (from, to, step = 1) =>
  Array.from({ length: Math.floor((to - from) / step) + 1 }, (_, index) => from + index * step);

/**
 * Starts a workflow once for each id. A workflow's input says how it goes: it ends after `takes` ms (at once by
 * default) as `ends` (COMPLETED by default). `answer` can stand in for the outcome of a start.
 */
export class ScriptedEngine {
  runs = new Map();
  isDown = false;
  answer = (_start) => undefined;

  constructor(readonly clock) {}

  capacity() {
    return this.isDown ? 0 : 10_000;
  }

  async start(starts, ledger) {
    ledger?.confirmLease();
    return starts.map((start) => {
      if (this.isDown) return { kind: 'deferred', reason: 'down', outage: true };
      const scripted = this.answer(start);
      if (scripted) return scripted;
      const { executionId: id, request, orgId } = start;
      const { takes = 0, ends = 'COMPLETED', _startedByScheduler: name, scheduledTime: slot } = request.input;
      const startedAt = this.clock.now();
      if (!this.runs.has(id))
        this.runs.set(id, { id, orgId, name, slot, request, startedAt, endsAt: startedAt + takes, ends });
      return { kind: 'started', workflowId: id };
    });
  }

  statusOf(run) {
    return this.clock.now() < run.endsAt ? 'RUNNING' : run.ends;
  }

  async statuses(ids) {
    if (this.isDown) throw new Error('down');
    return new Map(ids.filter((id) => this.runs.has(id)).map((id) => [id, this.statusOf(this.runs.get(id))]));
  }

  async terminate(id) {
    const run = this.runs.get(id);
    if (run && this.statusOf(run) === 'RUNNING') Object.assign(run, { endsAt: this.clock.now(), ends: 'TERMINATED' });
  }

  of(name) {
    return [...this.runs.values()].filter((run) => run.name === name);
  }
}

export class World {
  events = new Events();
  nodes = [];
  private callsUnderWay = 0;
  private callsMade = 0;

  constructor(
    readonly clock,
    readonly database,
    readonly settings,
  ) {
    this.engine = new ScriptedEngine(clock);
    this.historyWriter = new HistoryWriter(database, this.events);
  }

  /** The first node that is alive. */
  get node() {
    return this.nodes.find(({ isDead }) => !isDead);
  }

  /** `node.dieAt(call, when)` kills it at the next call whose name matches, `before` or `after` the call has its effect. */
  async addNode({ settings = {}, org, starter = this.engine } = {}) {
    const fate = { isDead: false, doom: undefined };
    const mortal = (target) => new Proxy(target, { get: (_, key) => this.watched(fate, target, key) });
    const stores = Object.entries(schedulerStores(this.database, this.historyWriter));
    const parts = Object.fromEntries(
      stores.map(([name, store]) => [name, typeof store === 'object' ? mortal(store) : store]),
    );
    const clock = {
      now: () => this.clock.now(),
      sleep: (ms, signal) => (fate.isDead ? NEVER : this.clock.sleep(ms, signal)),
    };
    const all = settingsFrom({ 'conductor.scheduler.polling-interval': 1000, ...this.settings, ...settings });
    const surroundings = {
      isShared: true,
      starter: mortal(starter),
      clock,
      clockGuard: { trustedNow: async () => clock.now() },
      log: testLog,
      events: this.events,
      org,
    };
    const scheduler = new Scheduler({ ...parts, ...surroundings }, all.scheduler);
    Object.defineProperty(scheduler, 'isDead', { get: () => fate.isDead });
    scheduler.kill = () => Object.assign(fate, { isDead: true });
    scheduler.dieAt = (call, when) => Object.assign(fate, { doom: { call, when } });
    this.nodes.push(scheduler);
    await scheduler.start();
    await this.quiet();
    return scheduler;
  }

  private watched(fate, target, key) {
    const member = target[key];
    if (typeof member !== 'function') return member;
    if (['capacity', 'onChange', 'hearsChanges'].includes(key)) return member.bind(target);
    const strike = (when) => {
      fate.isDead ||= fate.doom?.when === when && fate.doom.call.test(key);
      return fate.isDead;
    };
    return async (...parameters) => {
      if (strike('before')) return NEVER;
      this.callsUnderWay++;
      this.callsMade++;
      const result = await member.apply(target, parameters).finally(() => this.callsUnderWay--);
      return strike('after') ? NEVER : result;
    };
  }

  /** For a call that waits for the clock, and so must not keep the world from being quiet. */
  async unwatched(waiting) {
    this.callsUnderWay--;
    await waiting;
    this.callsUnderWay++;
  }

  /** Resolves when every node has done all that it can at the present time. */
  async quiet() {
    for (let idleTicks = 0; idleTicks < MOST_YIELDS + 3; ) {
      const before = this.callsMade;
      await (this.callsUnderWay === 0 ? tick() : new Promise((resolve) => setTimeout(resolve)));
      // On SQLite a call begins and ends between two ticks.
      idleTicks = this.callsUnderWay === 0 && this.callsMade === before ? idleTicks + 1 : 0;
    }
  }

  /** Lets time pass, waking each loop when it asked to be woken. */
  async runTo(seconds) {
    await this.quiet();
    while (this.clock.now() < at(seconds)) {
      this.clock.set(Math.min(this.clock.nextWake(), at(seconds)));
      await this.quiet();
    }
  }

  /** Moves the clock with no turn of any loop in between, as in an outage. */
  async jumpTo(seconds) {
    await this.quiet();
    this.clock.set(at(seconds));
    this.clock.wakeAll();
    await this.quiet();
  }

  async save(name, cronExpression, { input, ...fields } = {}) {
    const startWorkflowRequest = { name: 'job', input };
    const saved = await this.node.schedules.createOrUpdateSchedule({
      name,
      cronExpression,
      startWorkflowRequest,
      ...fields,
    });
    await this.quiet();
    return saved;
  }

  /** The slots for which workflows exist, in seconds, in the order of their starts. */
  started(name) {
    return this.engine.of(name).map(({ slot }) => (slot - T0) / 1000);
  }

  /** `[reason, first, last, count]` in seconds, oldest first. */
  async skipped(name) {
    const skips = (await this.node.timeline.executions(name, 10_000)).filter(({ state }) => state === 'SKIPPED');
    return skips
      .reverse()
      .map(({ reason, firstSlot, lastSlot, count }) => [
        reason,
        (firstSlot - T0) / 1000,
        (lastSlot - T0) / 1000,
        count,
      ]);
  }

  async states(name) {
    return (await this.node.timeline.executions(name, 10_000)).reverse().map(({ state }) => state);
  }

  /** The short-lived records, oldest first. */
  async records(name) {
    const query = { query: `scheduleName='${name}'`, sort: 'scheduledTime:ASC', start: 0, size: 10_000 };
    return (await this.node.timeline.searchExecutions(query)).results;
  }

  /** The run history as `slot outcome`, with slots in seconds, oldest first. */
  async outcomes(schedule) {
    const { results } = await this.node.runs.list({ schedule, size: 1000 });
    return results.reverse().map(({ scheduledTime, outcome }) => `${(scheduledTime - T0) / 1000} ${outcome}`);
  }

  heard(event) {
    const heard = [];
    this.events.on(event, (details) => heard.push(details));
    return heard;
  }
}

const NEVER = new Promise(() => {});

export async function testWorld(store, { start = T0, settings = {}, nodes = 1 } = {}) {
  const clock = new ManualClock(start);
  const database = await testDatabase(store, { clock });
  if (store === 'sqlite') await sql`PRAGMA synchronous = OFF`.execute(database.query);
  const world = new World(clock, database, settings);
  onTestFinished(async () => {
    for (const node of world.nodes) node.kill();
    await world.quiet();
  });
  for (let count = 0; count < nodes; count++) await world.addNode();
  return world;
}
