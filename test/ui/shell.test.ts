import { expect, test } from 'vitest';
import { clientOf, testApp } from '../support/app.js';
import { button, describeInBrowser, expectAccessible, field, link, openPage, sees } from './browser.js';
import { apiPathOf, defineWorkflows, pagePathOf, saveSchedule } from './fixtures.js';

async function logIn(page, secret) {
  await field(page, 'Key id').fill('ops');
  await field(page, 'Key secret').fill(secret);
  await button(page, 'Log in').click();
}

describeInBrowser('every page', () => {
  test('with credentials on it asks for them, and a token that is refused later loses no typing', async () => {
    const secret = 'correct horse battery staple';
    const app = await testApp({ settings: { 'downbeat.auth.key-id': 'ops', 'downbeat.auth.key-secret': secret } });
    const { token } = await app.post('/api/token', { keyId: 'ops', keySecret: secret });
    await saveSchedule(clientOf(app.url, { 'x-authorization': token }), 'billing');
    const page = await openPage(app, '/schedules/billing/edit', { refusals: ['401'] });
    await logIn(page, 'wrong');
    await page.getByRole('alert').waitFor();
    await expectAccessible(page);
    await logIn(page, secret);
    await field(page, 'Description').fill('Half written');
    expect(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]))).not.toContain(secret);

    await page.evaluate(() => {
      localStorage.setItem('downbeat-token', 'expired');
      window.dispatchEvent(new StorageEvent('storage'));
    });
    await logIn(page, secret);
    await field(page, 'Description').waitFor();
    expect(await field(page, 'Description').inputValue()).toBe('Half written');

    await field(page, 'Description').clear();
    await button(page, 'Log out').click();
    await sees(page, 'Log in to Downbeat');
    expect(await page.evaluate(() => localStorage.getItem('downbeat-token'))).toBeNull();
  });

  test('it says when the server is unreachable, keeps what it shows, recovers by itself, and tells of a general pause', async () => {
    const app = await testApp();
    await saveSchedule(app, 'billing');
    const page = await openPage(app, '/', { refusals: ['net::ERR_', '503'] });
    await link(page, 'billing').waitFor();

    await app.stop();
    await sees(page, 'The server is unreachable');
    expect(await link(page, 'billing').isVisible()).toBe(true);

    const again = await testApp({
      settings: { 'downbeat.port': new URL(app.url).port, 'downbeat.database.url': app.databaseUrl },
    });
    await saveSchedule(again, 'export');
    await link(page, 'export').waitFor();
    expect(await page.getByText('The server is unreachable').count()).toBe(0);

    await again.get('/api/scheduler/admin/pause');
    await sees(page, 'All firing is paused');
  });

  test('a schedule is found and paused by keyboard alone, and the chosen theme is remembered', async () => {
    const app = await testApp();
    for (const name of ['billing', 'export']) await saveSchedule(app, name);
    const page = await openPage(app, '/');
    const tabTo = async (target) => {
      await target.waitFor();
      for (let presses = 0; presses < 30; presses++) {
        if (await target.evaluate((element) => element === document.activeElement)) return;
        await page.keyboard.press('Tab');
      }
      throw new Error(`Tab never reaches ${target}`);
    };

    await link(page, 'billing').waitFor();
    await page.keyboard.type('/exp');
    await link(page, 'billing').waitFor({ state: 'detached' });
    await tabTo(link(page, 'export'));
    await page.keyboard.press('Enter');
    await tabTo(button(page, 'Pause'));
    await page.keyboard.press('Enter');
    await page.locator('[role=dialog] input:focus').waitFor();
    await page.keyboard.type('No mouse\n');
    await page.locator('button:focus', { hasText: 'Resume' }).waitFor();
    expect(await app.get(apiPathOf('export'))).toMatchObject({ paused: true, pausedReason: 'No mouse' });

    await button(page, 'Switch to the dark theme').press('Enter');
    await page.reload();
    await button(page, 'Switch to the light theme').waitFor();
  });

  test('dialogs keep the focus, move it to a refused field, and give it back', async () => {
    const app = await testApp();
    await defineWorkflows(app);
    const page = await openPage(app, '/retention/rules');
    const hasFocus = (target) => target.and(page.locator(':focus')).waitFor();

    await page.locator('button:enabled', { hasText: 'Add a rule' }).press('Enter');
    await hasFocus(field(page, 'Workflows'));
    await page.keyboard.type('noop\n');
    await hasFocus(field(page, 'Days to keep'));
    await page.keyboard.press('Escape');
    await button(page, 'Keep editing').press('Enter');
    await hasFocus(field(page, 'Days to keep'));
    await page.keyboard.type('0\n');
    await hasFocus(button(page.getByRole('dialog', { name: 'Save the changed rules?' }), 'Close'));
    await page.keyboard.press('Escape');
    await hasFocus(button(page, 'Add a rule'));

    await link(page, 'Workflows').press('Enter');
    await button(page, 'noop').press('Enter');
    await button(page, 'Edit').press('Enter');
    await button(page, 'Cancel').press('Enter');
    await button(page.getByRole('dialog', { name: 'noop' }), 'Close').press('Enter');
    await hasFocus(button(page, 'noop'));

    await app.put('/api/retention/rules', [{ workflow: 'noop', days: 5 }]);
    await page.goto('/retention/rules');
    await button(page, 'Remove rule 1').press('Enter');
    await button(page, 'Remove').press('Enter');
    await sees(page, 'No rules');
    await hasFocus(page.getByRole('main'));
  });

  test('no page is wider than a phone, even with the longest name', async () => {
    const app = await testApp();
    await defineWorkflows(app);
    const name = 'x'.repeat(255);
    await saveSchedule(app, name, { cronExpression: '0 0 * * * *', zoneId: 'America/Argentina/Buenos_Aires' });
    const { workflowId } = await app.post(`${apiPathOf(name)}/run`);
    const page = await openPage(app, '/', { viewport: { width: 360, height: 740 }, refusals: ['404'] });
    const pages = {
      '/': name,
      [pagePathOf(name)]: 'Started by hand',
      [`${pagePathOf(name)}/edit`]: 'Runs to come',
      [`/runs/${workflowId}`]: 'prepare',
      '/load': 'Busiest minutes',
      '/retention': 'History by age',
      '/schedules/gone': 'no schedule named “gone”',
    };
    for (const [path, text] of Object.entries(pages)) {
      await page.goto(path);
      await sees(page, text);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), path).toBe(360);
    }
  });
});
