import { expect, test } from 'vitest';
import { testApp } from '../support/app.js';
import { button, confirm, describeInBrowser, expectAccessible, field, link, openPage, pick, sees } from './browser.js';
import { apiPathOf, defineWorkflows, SCHEDULES, saveSchedule, scheduleOf } from './fixtures.js';

const namesOn = (page) => page.locator('tbody a[href^="/schedules/"]').allTextContents();

describeInBrowser('the list of schedules', () => {
  test('it shows each schedule in words, follows the server, and keeps its filters through a reload', async () => {
    const app = await testApp();
    await defineWorkflows(app);
    await saveSchedule(app, 'billing', {
      cronExpression: '0 30 9 1 1 *',
      zoneId: 'Asia/Tokyo',
      startWorkflowRequest: { name: 'charge' },
    });
    await saveSchedule(app, 'export', { paused: true, pausedReason: 'Warehouse is moving' });
    await saveSchedule(app, 'report');
    await app.put(`${apiPathOf('report')}/tags`, [{ key: 'team', value: 'data' }]);
    const page = await openPage(app, '/');

    const billing = page.getByRole('row', { name: 'billing' });
    await sees(billing, /09:30.*January/);
    await sees(billing, 'Asia/Tokyo');
    await sees(billing, /^in \d+[ydhms]/);
    await sees(page.getByRole('row', { name: 'export' }), 'Warehouse is moving');
    await app.post(`${apiPathOf('report')}/run`);
    await page.getByRole('img', { name: /Newest first: (Completed|Started)/ }).waitFor();
    await expectAccessible(page);

    for (const [label, option, name] of [
      ['State', 'Paused', 'export'],
      ['Tag', 'team:data', 'report'],
      ['Workflow', 'charge', 'billing'],
    ]) {
      await link(page, 'Schedules').click();
      await pick(page, label, option);
      await expect.poll(() => namesOn(page)).toEqual([name]);
    }
    await field(page, 'Search by name').fill('REP');
    await sees(page, 'No schedule matches');
    await page.reload();
    expect(await field(page, 'Search by name').inputValue()).toBe('REP');
    await link(page, 'Clear the filters').click();
    await expect.poll(() => namesOn(page)).toEqual(['billing', 'export', 'report']);
  });

  test('it pages, and pauses, resumes and deletes in bulk after naming what is affected', async () => {
    const app = await testApp();
    const names = Array.from({ length: 53 }, (_, index) => `job-${String(index).padStart(2, '0')}`);
    await app.post(
      '/api/scheduler/bulk/save',
      names.map((name) => scheduleOf(name)),
    );
    await saveSchedule(app, 'after', { policy: { dependsOn: [{ schedule: 'job-52' }] } });
    const paused = async () => (await app.get(SCHEDULES)).filter((schedule) => schedule.paused);
    const page = await openPage(app, '/?search=job&page=2');
    await expect.poll(() => namesOn(page)).toEqual(names.slice(50));

    await field(page, 'Select job-50').check();
    await button(page, 'Select all 53').click();
    await sees(page, '53 selected');
    await button(page, 'Pause').click();
    await field(page, 'Reason').fill('Incident');
    await confirm(page, 'Pause 53 schedules');
    expect(await paused()).toMatchObject(names.map((name) => ({ name, pausedReason: 'Incident' })));

    await field(page, 'Select all on this page').check();
    await button(page, 'Resume').click();
    await confirm(page, 'Resume 3 schedules');
    expect(await paused()).toHaveLength(50);

    await field(page, 'Select all on this page').check();
    await button(page, 'Delete').click();
    await sees(page.getByRole('dialog'), 'job-51');
    await button(page, 'Delete 3 schedules').click();
    await sees(page.getByRole('alert'), /1 refused. job-52: .*after/);
    await expectAccessible(page);
    await confirm(page, 'Cancel');
    await expect.poll(() => namesOn(page)).toEqual(['job-52']);
  });

  test('the rows of a previous filter cannot be ticked, and a typed tag filters on Enter', async () => {
    const app = await testApp();
    for (const name of ['billing', 'report']) await saveSchedule(app, name);
    await app.put(`${apiPathOf('report')}/tags`, [{ key: 'team', value: 'data' }]);
    const page = await openPage(app, '/');
    await field(page, 'Select billing').check();

    const held = [];
    await page.route(/overview.*tag=/, (route) => held.push(route));
    await field(page, 'Tag').fill(' team: data');
    await page.keyboard.press('Enter');
    await expect.poll(() => held.length).toBeGreaterThan(0);
    expect(await field(page, 'Select all on this page').isDisabled()).toBe(true);
    expect(await field(page, 'Select billing').isChecked()).toBe(false);
    await page.unroute(/overview.*tag=/);
    for (const route of held) await route.continue().catch(() => {});
    await field(page, 'Select all on this page').check();
    await sees(page, '1 selected');

    await field(page, 'Search by name').fill('rep ');
    await page.waitForURL(/search=rep(&|$)/);
    expect(await field(page, 'Search by name').inputValue()).toBe('rep ');
  });

  test("bulk actions show others' pauses and leave them alone, and a double click acts once", async () => {
    const app = await testApp();
    await saveSchedule(app, 'active');
    await saveSchedule(app, 'broken', { paused: true, pausedReason: 'INC-42, do not resume' });
    await saveSchedule(app, 'timed', { paused: true, pausedUntil: Date.parse('2040-01-02T03:00Z') });
    const before = await app.get(SCHEDULES);
    const page = await openPage(app, '/');
    const sent = [];
    page.on('request', (request) => request.method() === 'PUT' && sent.push(request.url()));

    await field(page, 'Select all on this page').check();
    await button(page, 'Pause').click();
    await sees(page.getByRole('dialog'), 'INC-42, do not resume');
    await sees(page.getByRole('dialog'), 'Resumes Mon 2 Jan 2040, 03:00 (UTC)');
    await field(page, 'Reason').fill('Upgrade');
    await expectAccessible(page);
    await button(page, 'Pause 1 schedule').dblclick();
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    expect(sent).toHaveLength(1);
    expect(await app.get(SCHEDULES)).toMatchObject([{ pausedReason: 'Upgrade' }, before[1], before[2]]);

    await field(page, 'Select all on this page').check();
    await button(page, 'Resume').click();
    await confirm(page, 'Resume 1 schedule');
    expect(await app.get(SCHEDULES)).toMatchObject([{ paused: false }, before[1], before[2]]);

    await field(page, 'Select timed').check();
    await button(page, 'Pause').click();
    await page.getByRole('checkbox', { name: 'Resumes Mon 2 Jan 2040' }).check();
    await confirm(page, 'Pause 1 schedule');
    await link(page, 'broken').click();
    await button(page, 'More actions').click();
    await page.getByRole('menuitem', { name: 'Change the pause' }).click();
    await field(page, 'Reason').clear();
    await confirm(page, 'Pause');
    const pauses = (await app.get(SCHEDULES)).map((one) => [one.paused, one.pausedReason ?? one.pausedUntil]);
    expect(pauses.slice(1)).toEqual([
      [true, undefined],
      [true, undefined],
    ]);
  });

  test("users' text stays text, and any name leads to its own page", async () => {
    const app = await testApp();
    const names = ['<img src=x onerror=alert(1)>', 'a/b', 'a%2Fb', '100% + more?#', '請求.json'];
    for (const name of names) await saveSchedule(app, name, { description: `<b>about</b> ${name}` });
    const page = await openPage(app, '/');
    for (const name of names) {
      await link(page, name).click();
      await sees(page, `<b>about</b> ${name}`);
      await page.reload();
      expect(await page.getByRole('heading', { level: 1 }).textContent()).toBe(name);
      await link(page.getByRole('navigation'), 'Schedules').click();
    }
  });

  test('the upcoming load shows the minute that many schedules share', async () => {
    const app = await testApp();
    const hour = (new Date().getUTCHours() + 12) % 24;
    const herd = Array.from({ length: 12 }, (_, index) =>
      scheduleOf(`herd-${index}`, { cronExpression: `0 0 ${hour} * * *` }),
    );
    await app.post('/api/scheduler/bulk/save', herd);
    const page = await openPage(app, '/load', { timezoneId: 'UTC' });
    await sees(page, '12 starts');
    await sees(page.getByRole('row', { name: /herd-/ }), `${String(hour).padStart(2, '0')}:00`);
    await page.locator('.recharts-bar-rectangle path').waitFor();
    await expectAccessible(page);
    await page.getByText('6 hours').click();
    await sees(page, 'Nothing starts in this time');
  });
});
