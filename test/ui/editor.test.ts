import { expect, test } from 'vitest';
import { testApp } from '../support/app.js';
import {
  button,
  describeInBrowser,
  expectAccessible,
  expectErrorAt,
  field,
  link,
  openPage,
  pick,
  region,
  sees,
} from './browser.js';
import { apiPathOf, defineWorkflows, pagePathOf, saveSchedule } from './fixtures.js';

describeInBrowser('the editor', () => {
  test('previews and saves a moved slot with a computed date', async () => {
    const app = await testApp();
    await app.put('/api/scheduler/calendars/weekends', { weekdays: ['SAT', 'SUN'] });
    await saveSchedule(app, 'billing', { cronExpression: '0 0 18 L * *', scheduleStartTime: '2040-03-01T00:00:00Z' });
    const page = await openPage(app, `${pagePathOf('billing')}/edit`, { refusals: ['400'] });
    await pick(page, 'Not on the dates of', 'weekends');
    await field(page, 'On an excluded day').selectOption('previous');
    await sees(region(page, 'Next runs'), /Fri 30 Mar 2040, 18:00.*Moved from 31 Mar 2040/);
    await button(page, 'Add a date').click();
    await field(page, 'Input name').fill('day');
    await field(page, 'Add').fill('-1 day');
    await expectErrorAt(page, 'Add', 'such as -1d');
    await field(page, 'Add').fill('-2d');
    await sees(page, 'In the next run: "2040-03-29"');
    await expectAccessible(page);
    await button(page, 'Save changes').click();
    await sees(region(page, 'Settings'), 'The slot, -2d, as yyyy-MM-dd');
    expect((await app.get(apiPathOf('billing'))).nextRunTime).toBe(Date.parse('2040-03-30T18:00Z'));
  });

  test("finds zones by their present names, and shows times by the server's zone rules", async () => {
    const page = await openPage(await testApp(), '/new', { refusals: ['400'] });
    for (const [typed, zone] of [
      ['kolkata', 'Asia/Kolkata'],
      ['kyiv', 'Europe/Kyiv'],
      ['vancouver', 'America/Vancouver'],
    ]) {
      await field(page, 'Zone').fill(typed);
      await page.getByRole('option', { name: zone }).click();
    }
    await field(page, 'Cron').fill('0 9 * * *');
    await field(page, 'Not before').fill('2040-01-11T09:00');
    const firstRun = region(page, 'Next runs').getByRole('row').nth(1).getByRole('cell');
    await expect
      .poll(() => firstRun.allTextContents())
      .toEqual([expect.stringContaining('11 Jan 2040, 09:00'), expect.stringContaining('11 Jan 2040, 11:00')]);
  });

  test('the empty list leads to a first schedule, with every policy', async () => {
    const app = await testApp();
    await defineWorkflows(app);
    await app.put('/api/scheduler/calendars/holidays', { dates: ['2040-03-06'] });
    const page = await openPage(app, '/', { refusals: ['400', '404'] });
    await link(page, 'Create your first schedule').click();
    await saveSchedule(app, 'export');

    await field(page, 'Name').fill('billing');
    await field(page, 'Tags').fill('team:payments');
    await page.keyboard.press('Enter');
    await button(page, 'Weekdays').click();
    await sees(page, /09:00.*Monday.*Friday/);
    await field(page, 'Zone').fill('berl');
    await page.getByRole('option', { name: 'Europe/Berlin' }).click();
    await field(page, 'Not before').fill('2040-03-01T00:00');
    await pick(page, 'Not on the dates of', 'holidays');
    const firstRun = region(page, 'Next runs').getByRole('row').nth(1).getByRole('cell');
    await expect.poll(() => firstRun.allTextContents()).toEqual(['Thu 1 Mar 2040, 09:00', 'Thu 1 Mar 2040, 03:00']);
    await sees(page, 'Runs to come on 21 days of this month');

    await pick(page, 'Workflow', 'charge');
    await field(page, 'Input').fill('{"account": 9007199254740993}');
    await field(page, 'If an earlier run is still going').selectOption('buffer-one');
    await field(page, 'When the clocks change').selectOption('once');
    await field(page, 'After an outage').selectOption('all');
    await field(page, 'Catch-up window').fill('2h');
    await field(page, 'Jitter, in seconds').fill('1.5');
    await field(page, 'Pause after failures').fill('3');
    await field(page, 'Most runs').fill('100');
    await field(page, 'Stop a run after').fill('45m');
    await field(page, 'Concurrency group').fill(' warehouse ');
    await field(page, 'Runs at once').fill('3');
    await button(page, 'Add a dependency').click();
    await pick(page, 'Wait for the schedule', 'export');
    await field(page, 'For at most').fill('30m');
    await expectAccessible(page);
    await button(page, 'Create schedule').click();

    await page.waitForURL(pagePathOf('billing'));
    await sees(region(page, 'Settings'), '9007199254740993');
    expect(await app.get(`${apiPathOf('billing')}/tags`)).toEqual([{ key: 'team', value: 'payments' }]);
    expect(await app.get(apiPathOf('billing'))).toMatchObject({
      cronExpression: '0 0 9 * * MON-FRI',
      zoneId: 'Europe/Berlin',
      scheduleStartTime: Date.parse('2040-03-01T00:00+01:00'),
      runCatchupScheduleInstances: true,
      startWorkflowRequest: { name: 'charge', input: { account: 9007199254740993n } },
      policy: {
        overlap: 'buffer-one',
        daylightSaving: 'once',
        catchUpWindow: '2h',
        jitterMaxMs: 1500,
        excludeCalendars: ['holidays'],
        pauseAfterFailures: 3,
        maxRuns: 100,
        timeout: '45m',
        concurrency: { group: 'warehouse', limit: 3 },
        dependsOn: [{ schedule: 'export', timeout: '30m' }],
      },
    });
  });

  test('errors stand at their fields, and a name that is taken overwrites nothing', async () => {
    const app = await testApp();
    await saveSchedule(app, 'billing');
    const existing = await app.get(apiPathOf('billing'));
    const page = await openPage(app, '/new', { refusals: ['400', '404', '412'] });

    await field(page, 'Cron').fill('0 61 2 * * *');
    await expectErrorAt(page, 'Cron', '61');
    await field(page, 'Cron').fill('0 30 2 31 * *');
    await sees(page.getByRole('status'), /February/);
    await field(page, 'Zone').fill('Mars/Olympus');
    await expectErrorAt(page, 'Zone', 'Mars/Olympus');
    await field(page, 'Zone').fill('UTC+2');
    await sees(region(page, 'Next runs'), /31 \w+( \d+)?, 02:30/);

    await field(page, 'Input').fill('[1]');
    await button(page, 'Create schedule').click();
    await expectErrorAt(page, 'Input', 'Must be a JSON object');
    await field(page, 'Input').clear();
    await field(page, 'Catch-up window').fill('soon');
    await expectErrorAt(page, 'Catch-up window', 'duration');
    await field(page, 'Catch-up window').clear();
    await button(page, 'Create schedule').click();
    await expectErrorAt(page, 'Name', 'blank');
    await expectErrorAt(page, 'Workflow', 'blank');
    await expect.poll(() => page.evaluate(() => document.activeElement.placeholder)).toBe('nightly-billing');

    await field(page, 'Name').fill('billing');
    await field(page, 'Workflow').fill('other');
    await button(page, 'Create schedule').click();
    await expectErrorAt(page, 'Name', 'exists already');
    expect(await app.get(apiPathOf('billing'))).toEqual(existing);

    await link(page, 'Cancel').click();
    await button(page, 'Keep editing').click();
    expect(await field(page, 'Workflow').inputValue()).toBe('other');
  });

  test('what is typed is saved as it reads, or refused', async () => {
    const app = await testApp();
    await defineWorkflows(app);
    const page = await openPage(app, '/new', { refusals: ['400', '404'] });

    await field(page, 'Name').fill(' report ');
    await field(page, 'Tags').fill('team: payments ');
    await page.keyboard.press('Enter');
    await field(page, 'Workflow').fill('cha');
    await page.getByRole('option', { name: 'charge' }).waitFor();
    await page.keyboard.press('Enter');
    expect(await field(page, 'Workflow').inputValue()).toBe('charge');
    await field(page, 'Workflow').fill('charge ');

    await field(page, 'Cron').fill('0 30 2 * * *');
    await field(page, 'Not before').fill('2040-10-28T00:00');
    await field(page, 'Not after').fill('2040-03-25T02:30');
    await expectErrorAt(page, 'Not after', 'earlier than “Not before”');
    await field(page, 'Zone').fill('Europe/Berlin');
    await expectErrorAt(page, 'Not after', 'skip this time');
    await field(page, 'Not after').clear();
    expect(await field(page, 'Not before').inputValue()).toBe('2040-10-28T00:00');

    await field(page, 'Most runs').fill('2');
    const runs = page.getByRole('table', { name: 'Next runs' }).locator('tbody td:first-child');
    await expect
      .poll(() => runs.allTextContents())
      .toEqual(['Sun 28 Oct 2040, 02:30 UTC+02:00', 'Sun 28 Oct 2040, 02:30 UTC+01:00']);
    await sees(page, 'Runs to come on 1 day of this month');

    await field(page, 'Most runs').fill('1,095');
    await field(page, 'Catch-up window').fill('5000');
    await expectErrorAt(page, 'Catch-up window', 'Add a unit');
    await field(page, 'Catch-up window').fill('1.5 hours');
    await sees(page, '1 hour 30 minutes');
    expect(await app.get('/api/scheduler/schedules')).toEqual([]);
    await button(page, 'Create schedule').click();
    await page.waitForURL(pagePathOf('report'));
    expect(await app.get(`${apiPathOf('report')}/tags`)).toEqual([{ key: 'team', value: 'payments' }]);
    expect(await app.get(apiPathOf('report'))).toMatchObject({
      scheduleStartTime: Date.parse('2040-10-28T00:00+02:00'),
      startWorkflowRequest: { name: 'charge' },
      policy: { maxRuns: 1095, catchUpWindow: '1h30m' },
    });
  });

  test('a pause shows in the editor, and the copy of a paused schedule is paused', async () => {
    const app = await testApp();
    const pause = { paused: true, pausedReason: 'INC-42', pausedUntil: Date.parse('2040-01-02T03:00Z') };
    await saveSchedule(app, 'tokyo', { cronExpression: '0 0 9 * * *', zoneId: 'Asia/Tokyo', ...pause });
    const page = await openPage(app, `${pagePathOf('tokyo')}/edit`, { refusals: ['404'] });
    await sees(page.getByRole('status'), 'INC-42 · Resumes Mon 2 Jan 2040, 12:00 (Asia/Tokyo)');
    await sees(region(page, 'Next runs').getByRole('row').nth(1), 'Tue 3 Jan 2040, 09:00');

    await page.goto('/new?copy=tokyo');
    await button(page, 'Create schedule').click();
    await page.waitForURL(pagePathOf('tokyo-copy'));
    expect(await app.get(apiPathOf('tokyo-copy'))).toMatchObject({ paused: true });
  });

  test('a save changes only what was touched, even if others changed the schedule meanwhile', async () => {
    const app = await testApp();
    const path = apiPathOf('a/b');
    await saveSchedule(app, 'a/b', {
      cronSchedules: [
        { cronExpression: '0 0 2 29 2 *', zoneId: 'Asia/Tokyo' },
        { cronExpression: '0 0 3 29 2 *', zoneId: '+02:00' },
      ],
      scheduleEndTime: 4102444800123,
      policy: { overlap: 'allow', catchUpWindow: 90_000, jitterMaxMs: 0 },
      startWorkflowRequest: {
        name: 'inline',
        input: { id: 9223372036854775807n, nothing: null },
        taskToDomain: { '*': 'blue' },
        idempotencyKey: 'key',
        workflowDef: {
          name: 'inline',
          tasks: [{ name: 'n', taskReferenceName: 'n', type: 'NOOP', inputParameters: { big: -9007199254740993n } }],
        },
      },
    });
    await app.put(`${path}/tags`, [{ key: 'team', value: 'data', type: 'METADATA' }]);
    const page = await openPage(app, `${pagePathOf('a/b')}/edit`, { refusals: ['412'] });
    await field(page, 'Most runs').fill('7');
    await field(page, 'Tags').fill('critical');
    await page.keyboard.press('Enter');

    await app.post('/api/scheduler/schedules', { ...(await app.get(path)), description: 'From the pipeline' });
    await app.put(`${path}/pause?reason=Incident&until=4000000000000`);
    const before = await app.get(path);
    await button(page, 'Save changes').click();
    await sees(page.getByRole('alert'), 'From the pipeline');
    await button(page, 'Save changes').click();
    await page.waitForURL(pagePathOf('a/b'));

    expect(await app.get(path)).toEqual({
      ...before,
      policy: { ...before.policy, maxRuns: 7 },
      updatedTime: expect.any(Number),
    });
    expect(await app.get(`${path}/tags`)).toEqual(
      expect.arrayContaining([
        { key: 'team', value: 'data', type: 'METADATA' },
        { key: 'critical', value: '' },
      ]),
    );
  });
});
