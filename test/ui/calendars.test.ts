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
  sees,
} from './browser.js';
import { apiPathOf, saveSchedule } from './fixtures.js';

describeInBrowser('calendars', () => {
  test('one is pasted and imported, changed by a click, and deleted once no schedule names it', async () => {
    const app = await testApp();
    const stored = () => app.get('/api/scheduler/calendars/uk%2Fbank');
    const page = await openPage(app, '/calendars', { refusals: ['400', '409'] });

    await button(page, 'New calendar').click();
    await field(page, 'Name').fill('uk/bank');
    await field(page, 'Dates').fill('2060-02-30');
    await expectErrorAt(page, 'Dates', '“2060-02-30” is not a real date');
    await field(page, 'Dates').fill(
      '\uFEFF2060-01-01 New Year, observed, 2060-05-01\r\n\r\n2060-12-24 to 2060-12-26\r\n',
    );
    await page.keyboard.press('Escape');
    await button(page, 'Keep editing').click();
    await page.getByRole('checkbox', { name: 'Sun' }).check();
    const event = 'BEGIN:VEVENT\nSUMMARY:May Day\nDTSTART;VALUE=DATE:20600501\nEND:VEVENT';
    const buffer = Buffer.from(`BEGIN:VCALENDAR\n${event}\nEND:VCALENDAR`);
    await page.locator('input[type=file]').setInputFiles({ name: 'uk.ics', mimeType: 'text/calendar', buffer });
    await sees(page, 'Added 1 event from uk.ics');
    await confirm(page, 'Save');
    expect(await stored()).toMatchObject({
      weekdays: ['SUN'],
      names: { '2060-01-01': 'New Year, observed', '2060-05-01': 'May Day' },
      dates: ['2060-01-01', '2060-05-01'],
      ranges: [{ from: '2060-12-24', to: '2060-12-26' }],
    });
    await sees(page, 'Sundays, 2 dates and 1 range');
    await expectAccessible(page);

    await link(page, 'uk/bank').click();
    await page.reload();
    await page.getByRole('button', { name: /^15 / }).click();
    await expectAccessible(page);
    await confirm(page, 'Save');
    expect((await stored()).dates).toEqual([expect.stringMatching(/-15$/), '2060-01-01', '2060-05-01']);

    await saveSchedule(app, 'payroll', { policy: { excludeCalendars: ['uk/bank'] } });
    await button(page, 'Delete uk/bank').click();
    await button(page.getByRole('dialog'), 'Delete').click();
    await sees(page.getByRole('alert'), 'payroll');
    await app.delete(apiPathOf('payroll'));
    await confirm(page, 'Delete');
    await sees(page, 'No calendars yet');
  });
});
