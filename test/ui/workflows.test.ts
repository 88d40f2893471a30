import { expect, test } from 'vitest';
import { heldRequests } from '../engine/core/workflows.js';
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

describeInBrowser('an empty server', () => {
  test('gets a working URL call from the page alone, which can be edited again', async () => {
    const app = await testApp();
    const { held, call } = await heldRequests();
    const page = await openPage(app, '/workflows', { refusals: ['404'] });
    await link(page, 'Call a URL').click();
    await field(page, 'Name').fill('ping');
    await field(page, 'Method').selectOption('POST');
    await field(page, 'URL').fill('example.com');
    await button(page, 'Create schedule').click();
    await expectErrorAt(page, 'URL', 'http://');
    await field(page, 'URL').fill(` ${call.inputParameters.uri} `);
    await field(page, 'Headers').fill('X-Key: ${workflow.secrets.KEY}');
    await sees(region(page, 'What it starts'), 'The secret KEY is not set');
    await expectAccessible(page);
    await field(page, 'Headers').fill('X-Key: 1\nContent-Type: text/csv');
    await button(page, 'Create schedule').click();
    await link(page, 'Edit').click();
    expect(await field(page, 'Headers').inputValue()).toBe('X-Key: 1\nContent-Type: text/csv');
    await field(page, 'Method').selectOption('PUT');
    await button(page, 'Save changes').click();
    await link(page, 'Edit').waitFor();
    await app.post('/api/scheduler/schedules/ping/run');
    await expect
      .poll(() => held[0]?.req)
      .toMatchObject({ method: 'PUT', headers: { 'x-key': '1', 'content-type': 'text/csv' } });
    held[0].end();
  });

  test('registers pasted JSON and schedules it, with each correction one click away', async () => {
    const app = await testApp();
    const page = await openPage(app, '/workflows', { refusals: ['400', '404'] });
    const paste = (more) =>
      field(page, 'Definition').fill(
        JSON.stringify({ name: 'a/b', tasks: [{ name: 'n', taskReferenceName: 'n', type: 'NOOP' }], ...more }),
      );
    await button(page, 'Register a workflow').click();
    await paste({ tasks: [] });
    await button(page, 'Register').click();
    await sees(page, 'tasks: must list at least one task');
    await paste({ timeoutSeconds: 60 });
    await button(page, 'Use TIME_OUT_WF').click();
    await confirm(page, 'Register');
    expect(await app.get('/api/metadata/workflow/a%2Fb')).toMatchObject({ timeoutPolicy: 'TIME_OUT_WF' });

    await link(page, 'Schedule a/b').click();
    await field(page, 'Name').fill('weekdays');
    await field(page, 'Cron').fill('0 15 10 ? * 2-6');
    const correction = button(region(page, 'When'), 'Use 0 15 10 ? * MON-FRI');
    const isAboveZone = async () => (await correction.boundingBox()).y < (await field(page, 'Zone').boundingBox()).y;
    expect(await isAboveZone()).toBe(false);
    await page.setViewportSize({ width: 390, height: 800 });
    await expect.poll(isAboveZone).toBe(true);
    await page.setViewportSize({ width: 1280, height: 900 });
    await correction.click();
    await field(page, 'Version').fill('4');
    await button(region(page, 'What it starts'), 'Use the latest version').click();
    await button(page, 'Create schedule').click();
    await link(page, 'Edit').waitFor();
    const saved = await app.get('/api/scheduler/schedules/weekdays');
    expect([saved.cronExpression, saved.startWorkflowRequest.version]).toEqual(['0 15 10 ? * MON-FRI', undefined]);

    await link(page, 'Workflows').click();
    await link(page, 'weekdays').waitFor();
    await expectAccessible(page);
    await button(page, 'a/b').click();
    await button(page, 'Edit').click();
    expect(await button(page, 'Register').isDisabled()).toBe(true);
    await page.getByLabel('Replace version 1 of a/b').check();
    await button(page, 'Register').click();
    await sees(page, 'Registered a/b');
  });
});
