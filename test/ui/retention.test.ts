import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { systemClock } from '../../src/common/clock.js';
import { cleanerApp, many } from '../retention/harness.js';
import { testApp } from '../support/app.js';
import { scratchFolder } from '../support/stores.js';
import {
  button,
  confirm,
  describeInBrowser,
  expectAccessible,
  expectErrorAt,
  field,
  link,
  openPage,
  region,
  sees,
} from './browser.js';
import { completedRun, defineWorkflows } from './fixtures.js';

const CLEANER = 'conductor.workflow-history-cleanup';
const openTab = (page, name) => page.getByRole('tab', { name }).click();

describeInBrowser('retention', () => {
  test('holds keep their runs, a pass deletes only what was confirmed, and a deleted run is shown or erased', async () => {
    const app = await testApp({
      settings: {
        [`${CLEANER}.enabled`]: true,
        [`${CLEANER}.retention-days`]: 0,
        [`${CLEANER}.cron`]: '-',
        [`${CLEANER}.archive-directory`]: scratchFolder(),
      },
    });
    await defineWorkflows(app);
    const ids = [await completedRun(app), await completedRun(app), await completedRun(app)];
    const statuses = () => Promise.all(ids.map(async (id) => (await app.call('GET', `/api/workflow/${id}`)).status));
    await app.put(`/api/retention/holds/${ids[0]}`, { reason: 'Incident' });
    const page = await openPage(app, `/runs/${ids[0]}`, { refusals: ['404', '409', '410', '412'] });
    await sees(region(page, 'Retention'), 'retention-days: 0 days');
    await button(page, 'Hold').click();
    await field(page, 'Reason').fill('Tax audit');
    await field(page, 'Name').fill(' case-1 ');
    await confirm(page, 'Hold');
    await sees(region(page, 'Retention'), 'On hold: case-1. Tax audit');
    await sees(region(page, 'Retention'), 'Incident');

    await link(page, 'Retention').click();
    await sees(region(page, 'History by age'), 'Cut-off: 0 days');
    await expectAccessible(page);
    await openTab(page, 'Holds');
    await button(page, 'Place a hold').click();
    await field(page, 'Reason').fill('Another case');
    await field(page, 'Name').fill('case-1');
    await field(page, 'Correlation id').fill('customer-7');
    await button(page, 'Hold').click();
    await sees(page, 'exists already');
    await expectAccessible(page);
    await field(page, 'Name').fill('case-2');
    await confirm(page, 'Hold');
    await button(page.getByRole('row', { name: 'Incident' }), 'Release').click();
    await confirm(page, 'Release');

    await button(page, 'Clean now').click();
    await sees(page.getByRole('dialog'), 'Kept: 1 on hold');
    await app.put('/api/retention/rules', [{ workflow: 'other', days: 1 }]);
    await button(page, 'Delete 2 workflows').click();
    await sees(page, 'have changed since the dry run');
    expect(await statuses()).toEqual([200, 200, 200]);
    await confirm(page, 'Cancel');
    await button(page, 'Clean now').click();
    await confirm(page, 'Delete 2 workflows');
    await link(page, 'See what it deleted').click();
    await sees(page.getByRole('table'), ids[1]);
    await expectAccessible(page);
    expect(await statuses()).toEqual([200, 404, 404]);

    await link(page, ids[2]).click();
    await sees(page, 'read-only copy from the archive');
    await region(page, 'Tasks').getByRole('button', { expanded: false }).first().click();
    await sees(page, 'The task has no log');
    expect(await region(page, 'Retention').count()).toBe(0);
    await link(page, 'audit trail').click();
    await openTab(page, 'Erasure');
    await field(page, 'Or workflow ids').fill(`${ids[0]},\n${ids[2]} `);
    await field(page, 'Reason').fill('Request 14');
    await button(page, 'Show what would be erased').click();
    await confirm(page, 'Erase 1 workflow');
    await sees(region(page, 'Erasure report'), "held by legal hold 'case-1'");
    await expectAccessible(page);
    await page.goto(`/runs/${ids[2]}`);
    await sees(page, 'was erased');
  });

  test("an erasure's long report comes in pages, and can be downloaded whole", async () => {
    const app = await cleanerApp('sqlite', {}, { clock: systemClock });
    await app.seed(many(26, (index) => ({ correlationId: 'customer-7', ...(index > 0 && { status: 'RUNNING' }) })));
    const page = await openPage(app, '/retention/erasure');
    await field(page, 'Correlation id').fill('customer-7');
    await field(page, 'Reason').fill('Request 14');
    await button(page, 'Show what would be erased').click();
    await sees(page, 'Still running: 25');
    expect(await page.getByRole('row', { name: 'Still running' }).count()).toBe(5);
    await confirm(page, 'Erase 1 workflow');
    await page.locator('button:focus', { hasText: 'Show what would be erased' }).waitFor();
    const [download] = await Promise.all([page.waitForEvent('download'), link(page, 'Download').click()]);
    expect(JSON.parse(readFileSync(await download.path(), 'utf8')).notReached).toHaveLength(25);
  });

  test('cancelling the dialog stops its dry run, and a running pass has a Stop button', async () => {
    const app = await cleanerApp('sqlite', { 'batch-size': 1, 'batch-pause': '1h' }, { clock: systemClock });
    await app.seed(many(3));
    const page = await openPage(app, '/retention');
    await button(page, 'Clean now').click();
    await confirm(page, 'Cancel');
    await expect.poll(() => app.get('/api/retention/runs')).toMatchObject([{ dryRun: true, state: 'STOPPED' }]);
    await expect.poll(async () => (await app.call('POST', '/api/retention/runs')).status).toBe(202);
    await page.reload();
    await button(page, 'Stop').click();
    await sees(page, 'Stopped on request');
  });

  test('rules are read as typed and show their effect first, without undoing a change made elsewhere', async () => {
    const app = await cleanerApp('sqlite', {}, { clock: systemClock });
    await app.seed([{ id: 'old', name: 'billing_eu', status: 'FAILED', age: 100 }]);
    const rules = () => app.get('/api/retention/rules');
    const report = { workflow: 'report_*', keepLatest: 5 };
    const billing = { workflow: 'billing_*', statuses: ['FAILED', 'TERMINATED', 'TIMED_OUT'], days: 1095 };
    await app.put('/api/retention/rules', [report]);
    const page = await openPage(app, '/retention/rules', { refusals: ['412'] });
    await sees(page, 'The latest 5');

    await button(page, 'Add a rule').click();
    await field(page, 'Workflows').fill('billing_* ');
    await field(page, 'Completed').uncheck();
    await button(page, 'Save').click();
    await expectErrorAt(page, 'Days to keep', 'Enter the days to keep');
    await field(page, 'Days to keep').pressSequentially('1 yeer');
    await button(page, 'Save').click();
    await expectErrorAt(page, 'Days to keep', 'Enter a number of days');
    await field(page, 'Days to keep').fill('1,095');
    await sees(page, '1,095 days, which is 3 years');
    await confirm(page, 'Save');
    await button(page, 'Move rule 2 up').dblclick();
    await sees(page.locator('tbody tr').first(), 'billing_*');
    expect(await rules()).toEqual([billing, report]);

    await button(page, 'Edit rule 1').click();
    await field(page, 'Days to keep').fill('0.5');
    await button(page, 'Save').click();
    await sees(page.getByRole('dialog'), '1 stored workflow becomes deletable');
    await expectAccessible(page);
    expect(await rules()).toEqual([billing, report]);
    await confirm(page, 'Save rules');
    await sees(page, '0.5 days are 12 hours');
    await button(page, 'Remove rule 2').click();
    await confirm(page, 'Remove');
    await expect.poll(() => page.locator('tbody tr').count()).toBe(1);
    expect(await page.getByText('0.5 days are 12 hours').count()).toBe(1);

    await button(page, 'Edit rule 1').click();
    await app.put('/api/retention/rules', [report]);
    await button(page, 'Save').click();
    await sees(page, 'changed elsewhere');
    expect(await rules()).toEqual([report]);
  });
});
