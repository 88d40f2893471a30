/**
 * Random saves, pauses, outages, crashes and policies on several nodes, checked against a model that knows only
 * arithmetic. SIMULATION_SEEDS sets how many seeds run.
 */

import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { SqlLeases } from '../../src/storage/scheduler/leases.js';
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
  resumes = [];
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

  /** The times at which a pause, its own or a user's, would have ended. */
  get liftings() {
    return [...this.resumes, ...this.pauses.map(({ to }) => to)];
  }

  endPauses(now) {
    this.resumes.push(now);
    for (const pause of this.pauses) pause.to = Math.min(pause.to, now + 0.0001);
  }
}

class Simulation {
  refused = new Map();
  /** In seconds: outages, and the retries of one start, which hold only the schedule with that `name`. */
  troubles = new Map();
  selfPauses = [];

  constructor(
    readonly world,
    readonly dice,
  ) {
    this.models = NAMES.map((name, index) => new Model(name, randomPolicy(dice, index), dice.chance(50)));
    this.takeUp = vi.spyOn(SqlLeases.prototype, 'takeUp');
    onTestFinished(() => this.takeUp.mockRestore());
    world.events.on('schedulePausedItself', ({ scheduleName: name }) => this.selfPauses.push({ name, time: this.now }));
    world.engine.answer = ({ executionId, request: { input } }) => {
      Object.assign(this.troubles.get(executionId) ?? {}, { to: this.now });
      if (world.engine.runs.has(executionId)) return undefined;
      if (this.refused.has(executionId) || dice.chance(3)) {
        this.refused.set(executionId, {
          id: executionId,
          name: input._startedByScheduler,
          slot: input.scheduledTime,
          endsAt: world.clock.now(),
        });
        return { kind: 'refused', reason: 'no' };
      }
      Object.assign(input, { takes: dice.pick([0, 0, 700, 4000]), ends: dice.chance(20) ? 'FAILED' : 'COMPLETED' });
      if (!dice.chance(3)) return undefined;
      if (!this.troubles.has(executionId))
        this.troubles.set(executionId, { name: input._startedByScheduler, from: this.now, to: this.now });
      return { kind: 'deferred', reason: 'busy' };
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
        this.troubles.set(now, { from: now, to: this.now });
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
      if (reason === 'missed') this.checkMissed(model, covered);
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
    const cronRuns = this.world.engine.of(name).filter(isCron);
    this.checkWindow(model, cronRuns);
    this.checkBuffer(model, cronRuns);
    await this.checkSelfPauses(model, attempts, cronRuns);
    await this.checkBackfills(model, attempts);
  }

  reasonsOpenTo({ policy: { overlap, excludeCalendars, dependsOn, maxRuns } }) {
    const gateReasons = [(overlap !== 'allow' || maxRuns) && 'overlap', dependsOn && 'dependency'];
    return ['missed', 'paused', excludeCalendars && 'calendar', ...gateReasons];
  }

  /** A loop may take two seconds to notice that a trouble is over. */
  wasTroubled(name, first, last = first) {
    return [...this.troubles.values()].some(
      (span) => (span.name ?? name) === name && span.from <= last && first <= span.to + 2,
    );
  }

  /** A window can also run out at the gate, and new bounds can leave out a slot that waits for its jitter. */
  checkMissed({ name, policy }, slots) {
    if (policy.jitterMaxMs || (policy.catchUpWindow && (policy.overlap !== 'allow' || policy.dependsOn))) return;
    expect(
      slots.filter((slot) => !this.wasTroubled(name, slot)),
      `${name}: missed for no reason`,
    ).toEqual([]);
  }

  /** A record that was POLLED in time may be taken up later. */
  checkWindow({ name, policy }, cronRuns) {
    if (!policy.catchUpWindow) return;
    const takenUp = this.takeUp.mock.settledResults.flatMap(({ value }) => value?.claims ?? []);
    const late = cronRuns.filter(({ slot, startedAt }) => startedAt - slot > 8000 + (policy.jitterMaxMs ?? 0));
    expect(
      takenUp.map(({ executionId }) => executionId),
      `${name}: started outside its window`,
    ).toEqual(expect.arrayContaining(late.map(({ id }) => id)));
  }

  /** Of the slots that reach the gate well before a run ends, `skip` lets none start and `buffer-one` one. */
  checkBuffer({ name, policy }, cronRuns) {
    const room = { skip: 0, 'buffer-one': 1 }[policy.overlap];
    if (room === undefined || policy.dependsOn) return;
    for (const { startedAt, endsAt } of this.world.engine.of(name)) {
      if (this.wasTroubled(name, (startedAt - T0) / 1000, (endsAt - T0) / 1000)) continue;
      const met = cronRuns.filter(({ slot }) => startedAt < slot && slot + (policy.jitterMaxMs ?? 0) + 1000 < endsAt);
      expect(met.length, `${name}: slots that outlasted a run`).toBeLessThanOrEqual(room);
    }
  }

  /** Each pause needs failures of its own and holds until it is lifted, and failures in a row do bring one. */
  async checkSelfPauses({ name, policy: { pauseAfterFailures: limit }, liftings }, attempts, cronRuns) {
    const failures = attempts.filter(({ ends = 'FAILED', endsAt }) => ends === 'FAILED' && endsAt < at(END + 10));
    for (const [index, { time }] of this.selfPauses.filter((pause) => pause.name === name).entries()) {
      const failed = failures.filter(({ endsAt }) => endsAt <= at(time));
      expect(failed.length, `${name}: failures before a pause`).toBeGreaterThanOrEqual((index + 1) * limit);
      const lifted = Math.min(...liftings.filter((lifting) => lifting >= time));
      expect(
        cronRuns.filter(({ slot }) => at(time) < slot && slot < at(lifted)),
        `${name}: ran after it paused itself`,
      ).toEqual([]);
    }
    const resets = [
      ...liftings.map(at),
      ...attempts.filter(({ ends }) => ends === 'COMPLETED').map(({ endsAt }) => endsAt),
    ];
    if (failures.filter(({ slot }) => slot > Math.max(at(START), ...resets)).length >= limit)
      expect((await this.api.schedules.getSchedule(name)).paused, `${name}: paused by its failures`).toBe(true);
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
  const seeds = Number(process.env.SIMULATION_SEEDS ?? (store === 'sqlite' ? 2 : 1));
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
