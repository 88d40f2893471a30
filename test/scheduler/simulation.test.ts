/**
 * Random saves, pauses, outages, crashes and policies on several nodes, checked against a model that knows only
 * arithmetic. SIMULATION_SEEDS sets how many seeds run.
 */

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { onEachStore } from '../support/stores.js';
import { at, range, T0, testWorld } from './world.js';

const START = -60;
const END = 60;
/** The second half of the simulation lies on this day. */
const HOLIDAY = '2027-01-04';
const NAMES = range(0, 7).map((index) => `s${index}`);
const FATAL_CALLS = [/^transaction$/, /^start$/, /^settle$/, /^takeUp$/, /^statuses$/, /^terminate$/];

function diceOf(seed) {
  const rolls = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 5000 });
  const below = (limit) => rolls.pop() % limit;
  return { below, pick: (items) => items[below(items.length)], chance: (percent) => below(100) < percent };
}

function randomPolicy({ pick, chance, below }, index) {
  return {
    overlap: pick(['allow', 'allow', 'skip', 'buffer-one', 'buffer-all', 'terminate-previous']),
    catchUpWindow: chance(20) ? '8s' : undefined,
    jitterMaxMs: chance(20) ? 1500 : undefined,
    maxRuns: chance(15) ? 3 + below(10) : undefined,
    pauseAfterFailures: chance(20) ? 2 : undefined,
    excludeCalendars: chance(15) ? ['holiday'] : undefined,
    dependsOn: index > 0 && chance(25) ? [{ schedule: 's0', timeout: '6s' }] : undefined,
  };
}

/** What a user did to one schedule, and so which slots it has had. */
class Model {
  versions = [];
  pauses = [];
  backfills = [];
  manualIds = new Set();

  constructor(
    readonly name,
    readonly policy,
    readonly catchUp,
  ) {}

  /** In seconds. A version owns the slots after its save, up to and including the time of the next. */
  slotsUpTo(end) {
    return range(START, Math.floor(end)).filter((slot) => {
      const version = this.versions.findLast(({ since }) => since < slot);
      return version && slot % version.step === 0 && slot >= version.from && slot <= version.to;
    });
  }

  wasPausedAt(slot) {
    return this.pauses.some(({ from, to }) => from < slot && slot < to);
  }

  endPauses(now) {
    for (const pause of this.pauses) pause.to = Math.min(pause.to, now + 0.0001);
  }
}

class Simulation {
  refused = new Map();

  constructor(
    readonly world,
    readonly dice,
  ) {
    this.models = NAMES.map((name, index) => new Model(name, randomPolicy(dice, index), dice.chance(50)));
    world.engine.answer = ({ executionId, request: { input } }) => {
      if (world.engine.runs.has(executionId)) return undefined;
      if (this.refused.has(executionId) || dice.chance(3)) {
        this.refused.set(executionId, { id: executionId, name: input._startedByScheduler, slot: input.scheduledTime });
        return { kind: 'refused', reason: 'no' };
      }
      Object.assign(input, { takes: dice.pick([0, 0, 700, 4000]), ends: dice.chance(20) ? 'FAILED' : 'COMPLETED' });
      return dice.chance(3) ? { kind: 'deferred', reason: 'busy' } : undefined;
    };
  }

  get now() {
    return (this.world.clock.now() - T0) / 1000;
  }

  /** Requests go to a node that is never killed, and that does not fire. */
  get api() {
    return this.world.nodes[0];
  }

  async save(model, changes) {
    const version = { step: 2, from: START, to: END, ...model.versions.at(-1), ...changes, since: this.now };
    model.versions.push(version);
    const { step, from, to } = version;
    const bounds = { scheduleStartTime: at(from), scheduleEndTime: at(to) };
    await this.world.save(model.name, `*/${step} * * * * *`, {
      ...bounds,
      runCatchupScheduleInstances: model.catchUp,
      policy: model.policy,
    });
  }

  async act() {
    const { dice, world, api, now } = this;
    const model = dice.pick(this.models);
    const { name } = model;
    // What others depend on keeps its timing, so that the model knows which slot they need.
    const retime = (changes) => this.save(model, name === 's0' ? {} : changes);
    await dice.pick([
      () => this.save(model, {}),
      () => retime({ step: dice.pick([1, 2, 3, 5]) }),
      () =>
        retime({
          from: Math.floor(now) - 10 + dice.below(15),
          to: Math.min(END, Math.floor(now) + 5 + dice.below(40)),
        }),
      async () => {
        const until = Math.ceil(now) + 1 + dice.below(9);
        await api.schedules.pauseSchedule(name, { until: at(until) });
        const open = model.pauses.find(({ to }) => to > now + 0.001);
        if (open) open.to = until;
        else model.pauses.push({ from: now, to: until });
      },
      async () => {
        await api.schedules.resumeSchedule(name);
        model.endPauses(now);
      },
      async () => model.manualIds.add((await api.manualRuns.runNow(name)).executionId),
      async () => {
        const from = -1000 * (model.backfills.length + 1);
        await this.save(model, {});
        const { id, slots } = await api.backfills.start(name, { from: at(from), to: at(from + 20) });
        model.backfills.push({ id, slots });
      },
      async () => {
        world.engine.isDown = true;
        await world.runTo(now + 1 + dice.below(3));
        await world.jumpTo(this.now + dice.below(10));
        world.engine.isDown = false;
      },
      () =>
        dice
          .pick(world.nodes.slice(1).filter(({ isDead }) => !isDead))
          ?.dieAt(dice.pick(FATAL_CALLS), dice.pick(['before', 'after'])),
    ])();
  }

  async run() {
    const { world, dice } = this;
    await this.api.calendars.save('holiday', { dates: [HOLIDAY], ranges: [] });
    for (const model of this.models) await this.save(model, { step: dice.pick([1, 2, 3, 5]), from: -9999 });
    while (this.now < END - 20) {
      while (world.nodes.filter(({ isDead }) => !isDead).length < 4) await world.addNode();
      await world.runTo(this.now + (250 * dice.below(8)) / 1000);
      await this.act();
    }
    for (const node of world.nodes.slice(1)) node.kill();
    await world.addNode();
    await world.runTo(END + 12);
  }

  async check(model) {
    const { name, policy } = model;
    const records = await this.api.timeline.executions(name, 10_000);
    const isCron = ({ id, slot }) => !model.manualIds.has(id) && slot > at(START);
    const attempts = [
      ...this.world.engine.of(name),
      ...[...this.refused.values()].filter((start) => start.name === name),
    ];
    const ran = attempts.filter(isCron).map(({ slot }) => (slot - T0) / 1000);
    const cronRecords = (state) => records.filter((record) => record.state === state && record.origin === 'cron');
    expect(records.filter(({ state }) => state === 'POLLED')).toEqual([]);

    const slots = model.slotsUpTo(END);
    const accounted = [...ran, ...cronRecords('WAITING').map(({ scheduledTime }) => (scheduledTime - T0) / 1000)];
    for (const { firstSlot, lastSlot, count, reason } of cronRecords('SKIPPED')) {
      const covered = slots.filter((slot) => firstSlot <= at(slot) && at(slot) <= lastSlot);
      expect(covered, `${name}: the count of a ${reason} skip`).toHaveLength(count);
      expect(this.reasonsOpenTo(model), `${name}: a reason`).toContain(reason);
      accounted.push(...covered);
    }
    accounted.sort((a, b) => a - b);
    const hasStopped = ran.length === policy.maxRuns;
    expect(accounted, `${name}: every slot, once`).toEqual(hasStopped ? slots.slice(0, accounted.length) : slots);

    expect(ran.length).toBeLessThanOrEqual(policy.maxRuns ?? 999);
    expect(
      ran.filter((slot) => model.wasPausedAt(slot)),
      `${name}: ran while paused`,
    ).toEqual([]);
    if (policy.excludeCalendars)
      expect(
        ran.filter((slot) => slot >= 0),
        `${name}: ran on a holiday`,
      ).toEqual([]);
    this.checkRuns(model);
    await this.checkBackfills(model, attempts);
  }

  reasonsOpenTo({ policy: { overlap, excludeCalendars, dependsOn, maxRuns } }) {
    const gateReasons = [(overlap !== 'allow' || maxRuns) && 'overlap', dependsOn && 'dependency'];
    return ['missed', 'paused', excludeCalendars && 'calendar', ...gateReasons];
  }

  checkRuns({ name, policy }) {
    const { engine } = this.world;
    const [{ step }] = this.models[0].versions;
    for (const [index, run] of engine.of(name).entries()) {
      expect(run.startedAt, `${name}: started early`).toBeGreaterThanOrEqual(run.slot);
      const before = engine.of(name)[index - 1];
      if (policy.overlap !== 'allow' && before)
        expect(run.startedAt, `${name}: overlap`).toBeGreaterThanOrEqual(before.endsAt);
      if (policy.overlap !== 'terminate-previous') expect(run.ends).not.toBe('TERMINATED');
      if (!policy.dependsOn) continue;
      const needed = Math.floor(run.slot / (step * 1000)) * step * 1000;
      const met = engine
        .of('s0')
        .some(({ slot, ends, endsAt }) => slot === needed && ends === 'COMPLETED' && endsAt <= run.startedAt);
      expect(met, `${name}: its dependency had completed`).toBe(true);
    }
  }

  async checkBackfills({ name, backfills }, attempts) {
    for (const [index, { id, slots }] of backfills.entries()) {
      const from = at(-1000 * (index + 1));
      const ran = attempts.map(({ slot }) => slot).filter((slot) => from <= slot && slot <= from + 20_000);
      const { started, skipped, remaining } = await this.api.backfills.get(name, id);
      expect([new Set(ran).size, ran.length, started + skipped + remaining]).toEqual([started, started, slots]);
    }
  }
}

onEachStore('a simulation on several nodes', (store) => {
  const seeds = Number(process.env.SIMULATION_SEEDS ?? (store === 'sqlite' ? 4 : 2));
  test.for(range(1, seeds))(
    'accounts for every slot once and breaks no policy (seed %i)',
    { timeout: 180_000 },
    async (seed) => {
      const world = await testWorld(store, { start: at(START), nodes: 0 });
      await world.addNode({ settings: { 'conductor.scheduler.enabled': false } });
      const simulation = new Simulation(world, diceOf(seed));
      await simulation.run();
      expect(world.engine.runs.size).toBeGreaterThan(20);
      for (const model of simulation.models) await simulation.check(model);
    },
  );
});
