import { expect, test } from 'vitest';
import { testApp } from '../support/app.js';
import { button, confirm, describeInBrowser, expectAccessible, field, openPage, region, sees } from './browser.js';
import { defineWorkflows, failCharge, statusOf } from './fixtures.js';

describeInBrowser('one run', () => {
  test.each(['on the built-in engine', 'attached'])(
    '%s, it shows its failure, and is retried and terminated',
    async (way) => {
      const engine = await testApp();
      const app =
        way === 'attached' ? await testApp({ settings: { 'downbeat.conductor.url': `${engine.url}/api` } }) : engine;
      await defineWorkflows(app);
      const id = await app.post('/api/workflow/charge', { amount: 9007199254740993n });
      const page = await openPage(app, `/runs/${id}`);
      const tasks = region(page, 'Tasks');
      await sees(tasks, 'Scheduled');

      await failCharge(app, 'The card was <declined>');
      await sees(tasks, 'The card was <declined>');
      await sees(tasks, '"amount": 9007199254740993');
      await sees(tasks, 'do_not_honour');
      if (app === engine) await expectAccessible(page);

      await button(page, 'Retry').click();
      await confirm(page, 'Retry');
      await sees(tasks, 'attempt 2');

      await button(page, 'Terminate').click();
      await sees(page.getByRole('dialog'), '1 unfinished task');
      await field(page, 'Reason').fill('Paid by hand');
      await confirm(page, 'Terminate');
      await sees(page.getByRole('status'), 'Paid by hand');
      expect(await statusOf(engine, id)).toBe('TERMINATED');
    },
  );
});
