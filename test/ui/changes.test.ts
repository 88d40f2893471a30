import { expect, test } from 'vitest';
import { testApp } from '../support/app.js';
import {
  button,
  confirm,
  describeInBrowser,
  expectAccessible,
  field,
  link,
  openPage,
  region,
  sees,
} from './browser.js';
import { apiPathOf, defineWorkflows, SCHEDULES, saveSchedule, scheduleOf } from './fixtures.js';

describeInBrowser('revisions', () => {
  test('a pause, resume or delete is refused once if someone else made a change first', async () => {
    const app = await testApp();
    await defineWorkflows(app);
    await saveSchedule(app, 'a');
    const page = await openPage(app, '/schedules/a', { refusals: ['404', '412'] });
    const dialog = page.getByRole('dialog');
    const expectRefusal = async (action) => {
      await button(dialog, action).click();
      await sees(dialog, 'has changed since you read it');
    };

    await button(page, 'Pause').click();
    await field(page, 'Reason').fill('Mine');
    await app.put(`${apiPathOf('a')}/pause?reason=INC-42`);
    await sees(page, 'INC-42');
    await expectRefusal('Pause');
    expect((await app.get(apiPathOf('a'))).pausedReason).toBe('INC-42');
    await confirm(page, 'Pause');
    await sees(page, 'Mine');

    const changeFirst = (route) => app.put(`${apiPathOf('a')}/pause?reason=INC-43`).then(() => route.continue());
    await page.route('**/resume', changeFirst);
    await button(page, 'Resume').click();
    await sees(page, 'has changed since you read it');
    await sees(page, 'INC-43');

    await button(page, 'More actions').click();
    await page.getByRole('menuitem', { name: 'Delete' }).click();
    await app.put(`${apiPathOf('a')}/pause?reason=INC-44`);
    await sees(page, 'INC-44');
    await expectRefusal('Delete');
    await confirm(page, 'Delete');
    expect(await app.get(SCHEDULES)).toEqual([]);

    await app.put('/api/scheduler/calendars/off', { dates: ['2040-03-06'] });
    await page.goto('/calendars');
    await button(page, 'Delete off').click();
    await app.put('/api/scheduler/calendars/off', { dates: ['2040-03-06', '2040-03-07'] });
    await expectRefusal('Delete');
    await sees(dialog, '2 dates');
    await confirm(page, 'Delete');
    expect(await app.get('/api/scheduler/calendars')).toEqual([]);
  });

  test("a conflict shows the other person's change and keeps both edits, and Restore undoes them", async () => {
    const app = await testApp();
    await defineWorkflows(app);
    await app.post(`${SCHEDULES}?owner=payments`, scheduleOf('a'));
    const page = await openPage(app, '/schedules/a/edit', { refusals: ['412'] });
    await sees(page, 'Managed by payments');
    await field(page, 'Cron').fill('0 0 5 29 2 *');
    await app.post(`${SCHEDULES}?withTags=true`, scheduleOf('a', { zoneId: 'Asia/Tokyo', tags: [{ key: 'theirs' }] }));
    await button(page, 'Save changes').click();
    await sees(page.getByRole('alert'), 'changed from 127.0.0.1');
    await sees(page.getByRole('alert'), 'Asia/Tokyo');
    await expectAccessible(page);
    await button(page, 'Save changes').click();
    await page.getByRole('tab', { name: 'Changes' }).click();
    const stored = () => app.get(`${apiPathOf('a')}?withTags=true`);
    expect(await stored()).toMatchObject({
      cronExpression: '0 0 5 29 2 *',
      zoneId: 'Asia/Tokyo',
      tags: [{ key: 'theirs' }],
    });

    await sees(region(page, 'Changes'), '0 0 5 29 2 *');
    await expectAccessible(page);
    await button(page, 'Restore revision 1').click();
    await sees(page.getByRole('dialog'), 'These settings change');
    await confirm(page, 'Restore');
    await sees(page, 'revision 4');
    expect(await stored()).toMatchObject({
      cronExpression: '0 0 2 29 2 *',
      zoneId: 'UTC',
      tags: [],
      managedBy: 'payments',
    });
  });

  test("a deleted schedule is restored, and a calendar's conflict keeps both edits", async () => {
    const app = await testApp();
    await saveSchedule(app, 'a', { zoneId: 'Asia/Tokyo' });
    await app.delete(apiPathOf('a'));
    const page = await openPage(app, '/schedules/a', { refusals: ['404', '412'] });
    await page.getByRole('tab', { name: 'Changes' }).click();
    await button(page, 'Restore revision 1').click();
    await sees(page.getByRole('dialog'), 'This creates the schedule again');
    await confirm(page, 'Restore');
    await sees(page, 'revision 3');
    expect(await app.get(apiPathOf('a'))).toMatchObject({ zoneId: 'Asia/Tokyo' });

    const calendar = '/api/scheduler/calendars/off';
    await app.put(calendar, { dates: ['2060-01-01'] });
    await page.goto('/calendars');
    await link(page, 'off').click();
    await field(page, 'Description').fill('Mine');
    await app.put(calendar, { dates: ['2060-01-01', '2060-05-01'] });
    await button(page, 'Save').click();
    await sees(page.getByRole('dialog'), 'changed elsewhere');
    await sees(page.getByRole('dialog'), '2060-05-01');
    await confirm(page, 'Save');
    expect(await app.get(calendar)).toMatchObject({ description: 'Mine', dates: ['2060-01-01', '2060-05-01'] });

    await link(page, 'off').click();
    await field(page, 'Description').fill('Still needed');
    await app.delete(calendar);
    await sees(page, 'No calendars yet');
    await button(page, 'Save').click();
    await sees(page.getByRole('dialog'), 'deleted elsewhere');
    await confirm(page, 'Save');
    expect(await app.get(calendar)).toMatchObject({ description: 'Still needed' });
  });

  test('editing a hold keeps the runs that someone else added meanwhile', async () => {
    const app = await testApp();
    const hold = '/api/retention/legal-holds/case';
    await app.put(hold, { reason: 'Audit', workflowIds: ['a'] });
    const page = await openPage(app, '/retention/holds');
    await button(page, 'Edit').click();
    await field(page, 'Workflow ids').fill('a\nmine');
    await app.put(hold, { reason: 'Tax audit', workflowIds: ['a', 'theirs'] });
    await button(page, 'Save').click();
    await sees(page.getByRole('dialog'), 'changed elsewhere');
    await confirm(page, 'Save');
    const { reason, workflowIds } = await app.get(hold);
    expect([reason, workflowIds.sort()]).toEqual(['Tax audit', ['a', 'mine', 'theirs']]);
  });

  test('a create whose reply is lost is reported as saved, with its tags', async () => {
    const app = await testApp();
    await defineWorkflows(app);
    await app.post(`${SCHEDULES}?withTags=true`, scheduleOf('a', { tags: [{ key: 'team', value: 'data' }] }));
    const page = await openPage(app, '/new?copy=a', { refusals: ['ERR_FAILED'] });
    await page.route(/withTags=true$/, async (route) => {
      if (route.request().method() !== 'POST') return route.continue();
      await route.fetch();
      await route.abort();
    });
    await button(page, 'Create schedule').click();
    await sees(page, 'Created a-copy');
    expect(await app.get(`${apiPathOf('a-copy')}/tags`)).toEqual([{ key: 'team', value: 'data' }]);
  });

  test('the busiest minute lists all its schedules, and spreads them with jitter', async () => {
    const app = await testApp();
    const cronExpression = `0 0 ${(new Date().getUTCHours() + 5) % 24} * * *`;
    for (let index = 10; index < 27; index++) await saveSchedule(app, `job-${index}`, { cronExpression });
    const page = await openPage(app, '/load');
    await page.getByRole('button', { name: /^Show all 17 starts/ }).click();
    await sees(page.getByRole('dialog'), 'job-26');
    await expectAccessible(page);
    await button(page, 'Spread with jitter').click();
    await confirm(page, 'Change 17 schedules');
    await page
      .getByRole('button', { name: /^Show all [1-6] starts?/ })
      .first()
      .waitFor();
    expect((await app.get(SCHEDULES)).map(({ policy }) => policy.jitterMaxMs)).toEqual(Array(17).fill(600_000));
  });
});
