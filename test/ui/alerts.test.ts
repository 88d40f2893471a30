import { expect, test } from 'vitest';
import { testChannels } from '../alerts/receivers.js';
import { testApp } from '../support/app.js';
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
import { apiPathOf, defineWorkflows, failCharge, pagePathOf, saveSchedule } from './fixtures.js';

describeInBrowser('alerts', () => {
  test('the editor sets the policy, and the page shows an alert, its delivery and its end', async () => {
    const { chat, hook, settings } = await testChannels();
    const app = await testApp({ settings });
    await defineWorkflows(app);
    await saveSchedule(app, 'billing', { startWorkflowRequest: { name: 'charge' } });
    await saveSchedule(app, 'report', { policy: { dependsOn: [{ schedule: 'billing' }] } });
    const page = await openPage(app, `${pagePathOf('billing')}/edit`, { permissions: ['clipboard-read'] });
    await sees(page, 'alerts go to default');
    await field(page, 'Must succeed within').fill('2 hours');
    await pick(page, 'Alert channels', 'chat');
    await sees(page, 'alerts go to chat');
    await button(page, 'Save changes').click();
    await sees(region(page, 'Settings'), '2 hours after each slot');
    expect((await app.get(apiPathOf('billing'))).policy).toEqual({ succeedWithin: '2h', alertChannels: ['chat'] });

    await link(region(page, 'Settings'), 'report').waitFor();
    await button(page, 'More actions').click();
    await page.getByRole('menuitem', { name: 'Delete' }).click();
    await link(page.getByRole('dialog'), 'report').waitFor();
    expect(await button(page, 'Delete').isDisabled()).toBe(true);
    await confirm(page, 'Cancel');

    chat.answer = () => [404, {}, 'no_service'];
    const { workflowId } = await app.post(`${apiPathOf('billing')}/run`);
    await failCharge(app, '<b>Card declined</b>');
    await link(page, 'Alerts').click();
    const row = page.getByRole('row', { name: 'Run failed' });
    await sees(row, '<b>Card declined</b>');
    await sees(row, 'HTTP 404 (no_service)');
    await expectAccessible(page);
    await button(row, 'Copy the full id').click();
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(workflowId);

    await button(page, 'Test default').click();
    await confirm(page, 'Send test');
    expect(hook.accepted).toMatchObject([{ type: 'test' }]);
    await button(row, 'Close').click();
    await confirm(page, 'Close alert');
    await sees(page, 'No open alerts');
    await page.getByText('Past', { exact: true }).click();
    await sees(row, 'Closed by a user');
  });
});
