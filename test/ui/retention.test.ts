import { expect, test } from 'vitest';
import { testApp } from '../support/app.js';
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
  test('a dry run comes before a real pass, a hold keeps its workflow, and the audit trail tells what went', async () => {
    const app = await testApp({
      settings: { [`${CLEANER}.enabled`]: true, [`${CLEANER}.retention-days`]: 0, [`${CLEANER}.cron`]: '0 0 0 29 2 *' },
    });
    await defineWorkflows(app);
    const ids = [await completedRun(app), await completedRun(app), await completedRun(app)];
    const statuses = () => Promise.all(ids.map(async (id) => (await app.call('GET', `/api/workflow/${id}`)).status));
    const page = await openPage(app, '/retention', { refusals: ['404'] });
    await sees(region(page, 'History by age'), 'Cut-off: 0 days');
    await expectAccessible(page);

    await openTab(page, 'Holds');
    await button(page, 'Place a hold').click();
    await field(page, 'Workflow id').fill(ids[0]);
    await field(page, 'Reason').fill('Tax audit');
    await confirm(page, 'Hold');
    await sees(page.getByRole('table'), 'Tax audit');
    await expectAccessible(page);

    await button(page, 'Dry run').click();
    await sees(region(page, 'Report'), 'Kept: 1 on hold');
    await sees(region(page, 'Report'), 'Completed');
    await expectAccessible(page);
    expect(await statuses()).toEqual([200, 200, 200]);

    await button(page, 'Clean now').click();
    await confirm(page, 'Delete 2 workflows');
    await link(page, 'See what it deleted').click();
    await sees(page.getByRole('table'), ids[1]);
    await expectAccessible(page);
    expect(await statuses()).toEqual([200, 404, 404]);

    await page.goto(`/runs/${ids[2]}`);
    await link(page, 'audit trail').click();
    await sees(page.getByRole('table'), ids[2]);
    expect(await page.locator('tbody tr').count()).toBe(1);

    await openTab(page, 'Holds');
    await button(page, 'Release').click();
    await confirm(page, 'Release');
    await sees(page, 'Nothing is on hold');
  });

  test('rules are added, ordered, changed and removed, without undoing a change made elsewhere', async () => {
    const app = await testApp();
    const rules = () => app.get('/api/retention/rules');
    const report = { workflow: 'report_*', keepLatest: 5 };
    const billing = { workflow: 'billing_*', statuses: ['FAILED', 'TERMINATED', 'TIMED_OUT'], days: 400 };
    await app.put('/api/retention/rules', [report]);
    const page = await openPage(app, '/retention/rules', { refusals: ['400'] });
    await sees(page, 'The latest 5');
    expect(await button(page, 'Clean now').isDisabled()).toBe(true);

    await button(page, 'Add a rule').click();
    await field(page, 'Workflows').fill('billing_*');
    await field(page, 'Completed').uncheck();
    await field(page, 'Days to keep').fill('-1');
    await button(page, 'Save').click();
    await expectErrorAt(page, 'Days to keep', 'from 0');
    await field(page, 'Days to keep').fill('400');
    await confirm(page, 'Save');
    await button(page, 'Move rule 2 up').click();
    await sees(page.locator('tbody tr').first(), 'billing_*');
    expect(await rules()).toEqual([billing, report]);
    await expectAccessible(page);

    await button(page, 'Remove rule 2').click();
    await confirm(page, 'Remove');
    expect(await rules()).toEqual([billing]);

    await button(page, 'Edit rule 1').click();
    await app.put('/api/retention/rules', [report]);
    await button(page, 'Save').click();
    await sees(page, 'changed elsewhere');
    expect(await rules()).toEqual([report]);
  });
});
