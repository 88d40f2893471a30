/** The run history over an engine that has to be polled, as an attached server has. */

import { expect, test } from 'vitest';
import { onEachStore } from '../support/stores.js';
import { at, range, T0, testWorld } from './world.js';

const EVERY_TEN = '*/10 * * * * *';
const DAY = 86_400;

/** Has the runs of each slot, in seconds, end as given, in turn. The others complete. */
function script(world, name, endings) {
  world.engine.answer = ({ request: { input } }) => {
    if (input._startedByScheduler !== name) return undefined;
    const ends = endings[(input.scheduledTime - T0) / 1000]?.shift();
    if (typeof ends === 'object') return ends;
    Object.assign(input, ends === 'RUNNING' ? { takes: 1e9 } : { ends });
    return undefined;
  };
}
const UNCONFIRMED = { kind: 'refused', reason: 'outcome unknown: no reply came' };
const problems = async (world) =>
  (await world.node.runs.needingAttention()).results.map((row) => `${row.scheduleName} ${row.problem}`).sort();

onEachStore('the run history', (store) => {
  test('has each outcome, keeps it when the workflow is deleted, and tells its listeners once', async () => {
    const world = await testWorld(store, { nodes: 2 });
    const ended = world.heard('runEnded');
    const refused = { kind: 'refused', reason: 'No such workflow' };
    script(world, 'a', { 2: ['FAILED'], 3: ['TIMED_OUT'], 4: [refused], 5: [UNCONFIRMED], 6: ['RUNNING'] });
    await world.save('a', '1-6 0 0 * * *');
    await world.runTo(8);
    const known = ['1 completed', '2 failed', '3 timed-out', '4 not-started', '5 unknown'];
    expect(await world.outcomes('a')).toEqual([...known, '6 running']);
    world.engine.runs.clear();
    await world.runTo(14);
    expect(await world.outcomes('a')).toEqual([...known, '6 unknown']);
    expect(ended.map(({ outcome }) => outcome).sort()).toEqual(
      [...known, '6 unknown'].map((row) => row.slice(2)).sort(),
    );
    expect((await world.node.timeline.executions('a', 9)).at(-2)).toMatchObject({ workflowStatus: 'FAILED' });
    const search = async (query) =>
      (await world.node.timeline.searchExecutions({ query, start: 0, size: 9 })).totalHits;
    const queries = ['status IN (COMPLETED)', 'status IN (failed,TIMED_OUT)', 'status=EXECUTED', 'status!=COMPLETED'];
    expect(await Promise.all(queries.map(search))).toEqual([1, 4, 4, 5]);
  });

  test('an old run that is retried blocks the next slot', async () => {
    const world = await testWorld(store);
    script(world, 'a', { 10: ['FAILED'] });
    await world.save('a', EVERY_TEN, { policy: { overlap: 'skip' } });
    await world.runTo(39.99);
    Object.assign(world.engine.of('a')[0], { endsAt: at(45), ends: 'COMPLETED' });
    await world.runTo(52);
    expect(await world.outcomes('a')).toEqual([
      '10 completed',
      '20 completed',
      '30 completed',
      '40 skipped',
      '50 completed',
    ]);
  });

  test('every filter and page size lists the same rows as filtering the whole list', async () => {
    const world = await testWorld(store);
    const { runs, tags, schedules } = world.node;
    await world.save('gone', '1 0 0 * * *');
    await world.save('fails', '*/2 * * * * *', { input: { ends: 'FAILED' } });
    await world.save('slow', '* * * * * *', { input: { takes: 3500 }, policy: { overlap: 'skip' } });
    await world.save('other', '*/3 * * * * *', { startWorkflowRequest: { name: 'report' } });
    for (const name of ['slow', 'other']) await tags.replace(name, [{ key: 'team', value: name }]);
    await world.runTo(2);
    await schedules.deleteSchedule('gone');
    expect((await runs.list({ schedule: 'gone' })).results).toMatchObject([{ scheduleDeleted: true }]);
    await world.save('gone', '5 0 0 * * *');
    await world.runTo(10);
    expect(await world.outcomes('gone')).toEqual(['5 completed']);
    expect((await runs.list({ schedule: 'gone', includeDeleted: true })).results).toHaveLength(2);

    const all = (await runs.list()).results;
    expect(all.map((run) => run.scheduledTime)).toEqual(all.map((run) => run.scheduledTime).sort((a, b) => b - a));
    const filters = [
      [{}, () => true],
      [{ outcomes: ['failed', 'skipped'] }, (run) => ['failed', 'skipped'].includes(run.outcome)],
      [{ workflowName: 'report' }, (run) => run.scheduleName === 'other'],
      [{ tag: { key: 'team' }, to: at(6) }, (run) => /slow|other/.test(run.scheduleName) && run.scheduledTime <= at(6)],
      [
        { tag: { key: 'team', value: 'slow' }, outcomes: ['completed'] },
        (run) => run.scheduleName === 'slow' && run.outcome === 'completed',
      ],
      [{ from: at(3), to: at(8) }, (run) => (run.lastSlot ?? run.scheduledTime) >= at(3) && run.scheduledTime <= at(8)],
      [{ schedule: 'slow', from: at(3) }, (run) => run.scheduleName === 'slow' && run.scheduledTime > at(1)],
    ];
    const expectFilters = async (some) => {
      for (const [filter, matches] of some) {
        const listed = [];
        for (let page = { next: undefined }, first = true; first || page.next; first = false) {
          page = await runs.list({ ...filter, size: 2, after: page.next });
          listed.push(...page.results);
        }
        expect(listed.length).toBeGreaterThan(1);
        expect({ filter, listed }).toEqual({ filter, listed: all.filter(matches) });
      }
    };
    await expectFilters(filters);
    // A tag is read in three ways, by how many schedules have it.
    for (const indexes of [range(1, 201), range(202, 5001)]) {
      const tag = { org_id: 'default', position: 0, tag_key: 'team', tag_value: 'slow' };
      await world.database.insertMany(
        'schedule_tag',
        indexes.map((index) => ({ ...tag, schedule_name: `x${index}` })),
      );
      await expectFilters(filters.filter(([filter]) => filter.tag));
    }
    await expect(runs.list({ after: 'nonsense' })).rejects.toThrow('"next" value of an earlier page');
  });

  test('statistics count skipped slots on their own local days, a pause under way included', async () => {
    const world = await testWorld(store);
    await world.save('a', '0 0 */6 * * *', { zoneId: 'Asia/Tokyo' });
    world.engine.reports = async (requests) =>
      new Map(
        requests.map(({ workflowId }) => [
          workflowId,
          { status: 'COMPLETED', endTime: world.engine.runs.get(workflowId).startedAt + 100 * world.engine.runs.size },
        ]),
      );
    for (const hours of [3, 9, 39]) {
      await world.jumpTo(hours * 3600);
      await world.runTo(hours * 3600 + 1);
    }
    await world.node.schedules.pauseSchedule('a');
    await world.jumpTo(52 * 3600);
    const stats = await world.node.runs.stats('a');
    expect(stats).toMatchObject({
      counts: { completed: 3, skipped: 6 },
      successRate: 1,
      medianDuration: 200,
      p95Duration: 300,
    });
    expect(stats.days.map(({ date, counts }) => [date, counts.completed, counts.skipped])).toEqual([
      ['2027-01-04', 2, 0],
      ['2027-01-05', 0, 4],
      ['2027-01-06', 1, 2],
    ]);
    expect(await world.node.runs.stats('a', { from: at(DAY), to: at(DAY * 1.5) })).toMatchObject({
      counts: { completed: 0, skipped: 2 },
      lastSuccess: { scheduledTime: at(39 * 3600) },
    });
  });

  test('schedules need attention while their last run failed, they are blocked or they paused themselves', async () => {
    const world = await testWorld(store);
    script(world, 'flaky', { 4: ['FAILED'] });
    await world.save('flaky', '*/2 * * * * *');
    await world.save('stuck', '* * * * * *', { input: { takes: 6500 }, policy: { overlap: 'skip' } });
    await world.save('queued', '* * * * * *', { input: { takes: 1e6 }, policy: { overlap: 'buffer-all' } });
    await world.save('gives-up', '1 0 0 * * *', { input: { ends: 'FAILED' }, policy: { pauseAfterFailures: 1 } });
    await world.runTo(5.5);
    expect(await problems(world)).toEqual([
      'flaky failed',
      'gives-up paused-itself',
      'queued blocked',
      'stuck blocked',
    ]);
    await world.node.schedules.resumeSchedule('gives-up');
    await world.node.schedules.deleteSchedule('queued');
    await world.runTo(8.5);
    expect(await problems(world)).toEqual(['gives-up failed']);
  });

  test('pruning keeps the latest rows, runs that are going and what dependents need', async () => {
    const settings = {
      'downbeat.history.max-rows': 6,
      'downbeat.history.keep-latest': 3,
      'downbeat.history.max-age': '1h',
    };
    const world = await testWorld(store, { settings });
    script(world, 'a', { 1: ['RUNNING'] });
    for (const name of ['a', 'upstream', 'deleted']) await world.save(name, '1-9 0 0 * * *');
    await world.save('dependent', '0 0 0 1 1 *', { policy: { dependsOn: [{ schedule: 'upstream' }] } });
    await world.runTo(12);
    const completed = (from) => range(from, 9).map((slot) => `${slot} completed`);
    expect(await world.outcomes('a')).toEqual(['1 running', ...completed(4)]);
    await world.node.schedules.deleteSchedule('deleted');
    await world.jumpTo(4000);
    await world.runTo(4002);
    const left = await Promise.all(['a', 'upstream', 'deleted'].map((name) => world.outcomes(name)));
    expect(left).toEqual([['1 running', ...completed(7)], completed(1), []]);
    expect(
      await world.node.backfills.start('a', { from: at(1), to: at(9), onlyMissing: true, dryRun: true }),
    ).toMatchObject({
      slots: 0,
      leftOut: { running: 1, beforeHistory: 5, succeeded: 3 },
    });
  });
});

onEachStore('running slots again', (store) => {
  test('a rerun keeps its slot, and the slots that dependents skipped follow it', async () => {
    const world = await testWorld(store);
    const { manualRuns, runs } = world.node;
    const after = (schedule) => ({ policy: { dependsOn: [{ schedule }] } });
    script(world, 'extract', { 1: ['FAILED', 'FAILED'], 5: [UNCONFIRMED, 'RUNNING'] });
    await world.save('extract', '1,5 0 0 * * *');
    await world.save('load', '2,3,6 0 0 * * *', after('extract'));
    await world.save('report', '3 0 0 * * *', after('load'));
    await world.runTo(7);
    const rerun = (slot, more) => manualRuns.rerun('extract', { scheduledTime: at(slot), ...more });
    expect((await rerun(1, { withDependents: true })).dependents).toHaveLength(3);
    await world.runTo(9);
    expect(world.started('load')).toEqual([]);
    expect(await rerun(1, { withDependents: true })).toMatchObject({ origin: 'rerun', scheduledTime: at(1) });
    await world.runTo(12);
    expect(['extract', 'load', 'report'].map((name) => world.started(name))).toEqual([[1, 1, 1], [2, 3], [3]]);
    const skips = (await runs.list({ schedule: 'load', outcomes: ['skipped'] })).results;
    expect(skips.find(({ origin }) => origin === 'cron')).toMatchObject({ count: 3, madeUp: 2 });

    await expect(rerun(5)).rejects.toThrow('send force: true');
    await rerun(5, { force: true });
    await expect(rerun(5)).rejects.toThrow('still running');
    await expect(rerun(4)).rejects.toThrow('The slot before it is 2027-01-04T00:00:01.000Z');
    await expect(rerun(DAY + 1)).rejects.toThrow('must be in the past');
  });

  test('a rerun refuses dependents that are too large for one transaction, and starts nothing', async () => {
    const world = await testWorld(store);
    const large = { policy: { dependsOn: [{ schedule: 'extract' }] }, input: { text: 'x'.repeat(6 * 2 ** 20) } };
    script(world, 'extract', { 1: ['FAILED'] });
    await world.save('extract', '1 0 0 * * *');
    for (const name of ['a', 'b', 'c']) await world.save(name, '2 0 0 * * *', large);
    await world.runTo(4);
    const rerun = () => world.node.manualRuns.rerun('extract', { scheduledTime: at(1), withDependents: true });
    await expect(rerun()).rejects.toThrow('larger than 16 MB');
    expect(world.started('extract')).toEqual([1]);
    await world.node.schedules.deleteSchedule('c');
    expect((await rerun()).dependents).toHaveLength(2);
  });

  test('onlyMissing runs what did not run or succeed, and queues under its own overlap rule', async () => {
    const world = await testWorld(store);
    const { backfills } = world.node;
    script(world, 'a', { 10: ['FAILED'], 30: [UNCONFIRMED], 40: ['RUNNING'] });
    await world.save('a', EVERY_TEN, { policy: { overlap: 'skip' }, scheduleEndTime: at(50) });
    await world.runTo(52);
    const request = { from: at(0), to: at(50), onlyMissing: true };
    expect(await backfills.start('a', { ...request, dryRun: true })).toMatchObject({
      ...{ slots: 3, alreadyRan: 4, overlap: 'skip', overlapEffect: 'skips' },
      leftOut: { succeeded: 1, running: 1, waiting: 0, unknown: 1, beforeHistory: 0 },
    });
    const { id, overlapEffect } = await backfills.start('a', { ...request, overlap: 'buffer-all' });
    await world.runTo(53);
    expect([overlapEffect, (await backfills.get('a', id)).outcomes.waiting]).toEqual(['queues', 3]);
    const [last] = (await world.node.runs.list({ outcomes: ['waiting'] })).results;
    expect(await world.node.manualRuns.cancelWaiting('a', last.executionId)).toMatchObject({ skipReason: 'cancelled' });
    world.engine.of('a').at(-1).endsAt = at(54);
    await world.runTo(58);
    expect(world.started('a').slice(3)).toEqual([0, 10]);
    expect(await backfills.get('a', id)).toMatchObject({ state: 'COMPLETED', outcomes: { completed: 2, skipped: 1 } });
  });
});
