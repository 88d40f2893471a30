import { expect, test } from 'vitest';
import { axisOf } from '../../ui/src/pages/run/task-axis.js';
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
import { apiPathOf, defineWorkflows, failCharge, saveSchedule, statusOf } from './fixtures.js';

test('the task axis leaves out the night before a retry, and keeps short gaps', () => {
  const night = 13 * 3_600_000;
  const spans = [
    [0, 1000],
    [1500, 2000],
    [2000 + night, 3000 + night],
  ].map(([queued, ended]) => ({ queued, started: queued, ended }));
  const axis = axisOf(spans, 0, 3000 + night);
  expect(axis).toMatchObject({ length: 3000, hidden: night });
  expect(spans.map(({ queued }) => axis.positionOf(queued))).toEqual([0, 1500, 2000]);
});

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

      const { taskId } = (await app.get(`/api/workflow/${id}`)).tasks.at(-1);
      await app.post(`/api/tasks/${taskId}/log`, 'Calling <the bank>');
      await failCharge(app, 'The card was <declined>');
      await sees(tasks, 'The card was <declined>');
      await sees(tasks, '"amount": 9007199254740993');
      await sees(tasks, 'do_not_honour');
      await sees(page.getByRole('alert'), 'Failed at task charge_card');
      await sees(tasks, 'Calling <the bank>');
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

  test('a run that a TERMINATE task failed offers Restart instead of Retry, and links to its schedule', async () => {
    const app = await testApp();
    const inputParameters = { terminationStatus: 'FAILED', terminationReason: 'No price list' };
    const tasks = [{ name: 'give_up', taskReferenceName: 'step_1', type: 'TERMINATE', inputParameters }];
    await app.post('/api/metadata/workflow', { name: 'import', tasks });
    await saveSchedule(app, 'prices', { startWorkflowRequest: { name: 'import' } });
    const { workflowId } = await app.post(`${apiPathOf('prices')}/run`);
    const page = await openPage(app, `/runs/${workflowId}`);
    await sees(page.getByRole('alert'), /Failed at task give_up \(step_1\).*No price list/);
    expect(await button(page, 'Retry').count()).toBe(0);

    await app.put('/api/metadata/workflow', [{ name: 'import', version: 2, tasks: [{ ...tasks[0], type: 'NOOP' }] }]);
    await button(page, 'Restart').click();
    await field(page, 'Use the latest version of the workflow definition').check();
    await confirm(page, 'Restart');
    await expect.poll(() => statusOf(app, workflowId)).toBe('COMPLETED');
    await link(region(page, 'Run'), 'prices').click();
    await page.getByRole('heading', { name: 'prices' }).waitFor();
  });
});
