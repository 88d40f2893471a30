import { expect, test } from 'vitest';
import { testApp } from '../support/app.js';
import {
  button,
  confirm,
  describeInBrowser,
  expectAccessible,
  expectErrorAt,
  field,
  openPage,
  region,
  sees,
} from './browser.js';
import { apiPathOf, defineWorkflows, pagePathOf, SCHEDULES, saveSchedule } from './fixtures.js';

async function chooseFromMenu(page, name) {
  await button(page, 'More actions').click();
  await page.getByRole('menuitem', { name }).click();
}

describeInBrowser('one schedule', () => {
  test('its timeline says why slots did not run, and a chart how late the others were', async () => {
    const app = await testApp();
    await defineWorkflows(app);
    await saveSchedule(app, 'tick', { cronExpression: '* * * * * *', policy: { maxRuns: 3 } });
    await saveSchedule(app, 'slow', {
      cronExpression: '* * * * * *',
      policy: { overlap: 'skip' },
      startWorkflowRequest: { name: 'charge' },
    });
    await saveSchedule(app, 'lost', { startWorkflowRequest: { name: 'no_such_workflow' } });
    await app.post(`${apiPathOf('lost')}/run`);

    const page = await openPage(app, pagePathOf('lost'));
    await sees(region(page, 'Timeline'), 'Failed to start');
    await sees(region(page, 'Timeline'), 'no_such_workflow');

    await page.goto(pagePathOf('slow'));
    const timeline = region(page, 'Timeline');
    await sees(timeline, /\d+ slots from/);
    await sees(timeline, 'Running');
    await page.getByText('Did not run').click();
    await timeline.getByText('Running', { exact: true }).waitFor({ state: 'detached' });
    await sees(timeline, /earlier run|previous run/i);

    await page.goto(pagePathOf('tick'));
    await sees(region(page, 'Lateness'), /Median .* over 3 runs/);
    await sees(page, 'No slot is left');
    await expectAccessible(page);
  });

  test('it is run now, paused until a time, resumed and deleted', async () => {
    const app = await testApp();
    await defineWorkflows(app);
    await saveSchedule(app, 'billing', { zoneId: 'Asia/Tokyo' });
    const page = await openPage(app, pagePathOf('billing'), { refusals: ['400'] });

    await button(page, 'Run now').click();
    await confirm(page, 'Run now');
    await sees(region(page, 'Timeline'), 'Started by hand');

    await button(page, 'Pause').click();
    await field(page, 'Reason').fill('Ledger migration');
    await field(page, 'Resume by itself at').fill('2020-01-01T09:00');
    await button(page.getByRole('dialog'), 'Pause').click();
    await expectErrorAt(page, 'Resume by itself at', /past|future/);
    await field(page, 'Resume by itself at').fill('2060-01-01T09:00');
    await confirm(page, 'Pause');
    await sees(page, 'Ledger migration');
    expect(await app.get(apiPathOf('billing'))).toMatchObject({
      paused: true,
      pausedUntil: Date.parse('2060-01-01T00:00Z'),
    });

    await button(page, 'Resume').click();
    await sees(page, 'Active');
    await chooseFromMenu(page, 'Delete');
    await sees(page.getByRole('dialog'), 'never start noop again');
    await confirm(page, 'Delete');
    await sees(page, 'No schedules yet');
    expect(await app.get(SCHEDULES)).toEqual([]);
  });

  test('a backfill is counted before it starts, shows its progress, and can be stopped', async () => {
    const app = await testApp();
    await defineWorkflows(app);
    const oneAtATime = { policy: { overlap: 'buffer-all' }, startWorkflowRequest: { name: 'charge' } };
    await saveSchedule(app, 'billing', { cronExpression: '0 0 2 * * *', paused: true, ...oneAtATime });
    const page = await openPage(app, pagePathOf('billing'), { refusals: ['400'] });

    await chooseFromMenu(page, 'Backfill');
    await field(page, 'From').fill('2024-01-01T02:00');
    await field(page, 'To').fill('2023-01-10T02:00');
    await expectErrorAt(page, 'To', 'before');
    await field(page, 'To').fill('2024-01-10T02:00');
    await sees(page, 'The range holds 10 slots');
    expect(await app.get(`${apiPathOf('billing')}/backfill`)).toEqual([]);
    await confirm(page, 'Start 10 runs');

    await sees(region(page, 'Backfills'), '1 of 10 started');
    await button(page, 'Stop').click();
    await confirm(page, 'Stop the backfill');
    await sees(region(page, 'Backfills'), 'Cancelled');
  });
});
