import { expect, test } from 'vitest';
import { testApp } from '../support/app.js';
import { ManualClock } from '../support/manual-clock.js';
import { postgresUrl } from '../support/stores.js';
import {
  button,
  confirm,
  describeInBrowser,
  expectAccessible,
  field,
  link,
  openPage,
  pick,
  region,
  sees,
} from './browser.js';
import { apiPathOf, completedRun, defineWorkflows, failCharge, pagePathOf, saveSchedule } from './fixtures.js';

const DAILY = '0 0 2 * * *';
const SLOT = '2024-01-05T02:00:00Z';
const CHARGE = { startWorkflowRequest: { name: 'charge' } };

const runsOf = async (app, query) => (await app.get(`/api/scheduler/runs?${new URLSearchParams(query)}`)).results;
const outcomesOf = async (app, schedule) => (await runsOf(app, { schedule })).map(({ outcome }) => outcome).sort();
const rowsOf = (scope) => scope.getByRole('listitem');

async function appIn(mode) {
  if (mode !== 'attached') return testApp({ store: mode });
  return testApp({ settings: { 'downbeat.conductor.url': `${(await testApp()).url}/api` } });
}

describeInBrowser('the run history', () => {
  for (const mode of ['sqlite', 'postgres', 'attached']) {
    test.skipIf(mode === 'postgres' && !postgresUrl)(
      `${mode}: a failure is noticed, found and rerun, and outlives its workflow`,
      async () => {
        const app = await appIn(mode);
        await defineWorkflows(app);
        await saveSchedule(app, 'billing', CHARGE);
        await saveSchedule(app, 'healthy');
        await app.put(`${apiPathOf('billing')}/tags`, [{ key: 'team', value: 'data' }]);
        await app.post(`${apiPathOf('healthy')}/run`);
        const { workflowId, scheduledTime } = await app.post(`${apiPathOf('billing')}/run`);
        await failCharge(app, 'The card was <declined>');

        const page = await openPage(app, '/');
        await sees(region(page, 'Needs attention'), /charge_card.*The card was <declined>/);
        expect(await region(page, 'Needs attention').getByText('healthy').count()).toBe(0);
        await app.delete(`/api/workflow/${workflowId}/remove`);

        await link(page, 'Runs').click();
        await expect.poll(() => rowsOf(page).count()).toBe(2);
        await button(page, 'Failures in the last 24 hours').click();
        await pick(page, 'Tag', 'team:data');
        await page.reload();
        await sees(page, 'The card was <declined>');
        expect(await rowsOf(page).count()).toBe(1);
        if (mode === 'sqlite') await expectAccessible(page);

        await saveSchedule(app, 'billing');
        await button(page, 'Rerun').click();
        await confirm(page, 'Rerun');
        await expect.poll(() => outcomesOf(app, 'billing')).toEqual(['completed', 'failed']);
        expect(await runsOf(app, { schedule: 'billing', outcome: 'completed' })).toMatchObject([
          { scheduledTime, origin: 'rerun' },
        ]);

        const unscheduled = await completedRun(app);
        await page.getByRole('tab', { name: 'All workflows' }).click();
        await page.locator(`a[href$="${unscheduled}"]`).waitFor();
        await pick(page, 'Status', 'Failed');
        await sees(page, 'No workflow found');
      },
    );
  }

  test('a rerun whose reply is lost starts once, however often it is confirmed', async () => {
    const app = await testApp();
    await saveSchedule(app, 'billing');
    await app.post(`${apiPathOf('billing')}/run`);
    await defineWorkflows(app);
    const page = await openPage(app, '/runs', { refusals: ['ERR_FAILED'] });
    await page.route('**/rerun', (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await button(page, 'Rerun').click();
    await button(page.getByRole('dialog'), 'Rerun').click();
    await sees(page.getByRole('dialog'), 'unreachable');
    await confirm(page, 'Rerun');
    await expect.poll(() => outcomesOf(app, 'billing')).toEqual(['completed', 'not-started']);
  });

  test('a schedule pages through its history, filters by day, and keeps it after it is deleted', async () => {
    const clock = new ManualClock('2027-01-04T00:00:30Z');
    const app = await testApp({ clock, settings: { 'conductor.scheduler.catch-up-rate': 10_000 } });
    await defineWorkflows(app);
    await saveSchedule(app, 'hourly', { cronExpression: '0 0 * * * *', paused: true });
    await app.post(`${apiPathOf('hourly')}/backfill`, { from: '2027-01-01T00:00:00Z', to: '2027-01-03T23:00:00Z' });
    const completed = () => {
      clock.advance(100);
      return runsOf(app, { outcome: 'completed', size: 100 });
    };
    await expect.poll(completed).toHaveLength(72);
    // The page takes the time from the replies, which the test's clock does not set.
    const page = await openPage(app, '/runs', { timezoneId: 'UTC', refusals: ['404'] });
    await page.route('**/api/**', async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, headers: { ...response.headers(), date: new Date(clock.now()).toUTCString() } });
    });
    await page.goto(pagePathOf('hourly'));
    const timeline = region(page, 'Timeline');
    await sees(region(page, 'Last 90 days'), '100%');
    await sees(region(page, 'Duration'), 'over 72 completed runs');
    await expect.poll(() => rowsOf(timeline).count()).toBe(50);
    await button(timeline, 'Older').click();
    await expect.poll(() => rowsOf(timeline).count()).toBe(22);
    await button(page, '2 Jan: 24 completed').click();
    await expect.poll(() => rowsOf(timeline).count()).toBe(24);
    await expectAccessible(page);
    await page.unrouteAll({ behavior: 'ignoreErrors' });

    await app.delete(apiPathOf('hourly'));
    await page.goto(pagePathOf('hourly'));
    await sees(page, 'This schedule was deleted');
    await expect.poll(() => rowsOf(region(page, 'Timeline')).count()).toBe(50);
    await saveSchedule(app, 'hourly');
    await page.reload();
    await sees(page, 'No slot has come due yet');
  });

  test('a skipped range is backfilled from its row, with queueing preselected, and a waiting slot is cancelled', async () => {
    const clock = new ManualClock(Date.parse(SLOT) - 1000);
    const app = await testApp({ clock });
    await defineWorkflows(app);
    await saveSchedule(app, 'billing', { cronExpression: DAILY, paused: true, policy: { overlap: 'skip' }, ...CHARGE });
    clock.set('2024-01-07T12:00:00Z');
    await app.put(`${apiPathOf('billing')}/resume`);
    const page = await openPage(app, '/runs?schedule=billing');
    await sees(page, /paused/i);
    await button(page, 'Backfill').click();
    await sees(page, '3 slots to run');
    expect(await field(page, 'While another run is going').inputValue()).toBe('Wait, keeping every slot');
    await confirm(page, 'Start 3 runs');
    const outcomes = () => {
      clock.advance(100);
      return outcomesOf(app, 'billing');
    };
    await expect.poll(outcomes).toEqual(['running', 'skipped', 'waiting', 'waiting']);

    await expect.poll(() => button(page, 'Cancel').count()).toBe(2);
    await button(page, 'Cancel').first().click();
    await confirm(page, 'Cancel the slot');
    await expect.poll(outcomes).toEqual(['running', 'skipped', 'skipped', 'waiting']);
  });
});
