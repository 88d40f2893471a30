import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testApp } from '../support/app.js';
import { downbeat } from '../support/command-line.js';
import { faultyGateway } from '../support/faulty-gateway.js';
import { ManualClock } from '../support/manual-clock.js';
import { scratchFolder } from '../support/stores.js';

const now = () => Date.parse('2027-01-04T00:00:00Z');
const event = (summary, ...lines) => ['BEGIN:VEVENT', `UID:${summary}`, `SUMMARY:${summary}`, ...lines, 'END:VEVENT'];

async function importing(app, events, ...flags) {
  const file = join(scratchFolder(), 'days.ics');
  writeFileSync(file, `\uFEFF${['BEGIN:VCALENDAR', ...events.flat(), 'END:VCALENDAR '].join('\r\n')}\r\n`);
  return downbeat(['calendar', 'import', 'days', file, '--url', app.url, ...flags], { now });
}

test('an import adds recurring, multi-day and timed events to a calendar, and --replace keeps its weekdays', async () => {
  const app = await testApp();
  await app.put('/api/scheduler/calendars/days', { dates: [{ date: '2027-02-01', name: 'Ours' }] });
  const events = [
    event(
      'Thanksgiving',
      'DTSTART;VALUE=DATE:19991125',
      'RRULE:FREQ=YEARLY;BYMONTH=11;BYDAY=4TH',
      'EXDATE;VALUE=DATE:20281123',
    ),
    event('Thanksgiving', 'RECURRENCE-ID;VALUE=DATE:20291122', 'DTSTART;VALUE=DATE:20291123'),
    event('Break\\, winter', 'DTSTART:20271224', 'DTEND:20271227', 'RRULE:'),
    event('Tokyo', 'DTSTART:20270502T150000Z', 'DTEND:20270503T150000Z'),
    event('Called off', 'DTSTART;VALUE=DATE:20270601', 'STATUS:CANCELLED'),
  ];
  const { code, stderr } = await importing(app, events, '--weekdays', 'Saturday, sun', '--zone', 'Asia/Tokyo');
  expect([code, stderr]).toEqual([0, expect.stringContaining('listed until 2037-12-31')]);
  const stored = await app.get('/api/scheduler/calendars/days');
  expect(stored.dates.slice(0, 7).join(' ')).toBe(
    '2025-11-27 2026-11-26 2027-02-01 2027-05-03 2027-11-25 2029-11-23 2030-11-28',
  );
  expect(stored).toMatchObject({
    names: { '2027-02-01': 'Ours', '2037-11-26': 'Thanksgiving' },
    ranges: [{ from: '2027-12-24', to: '2027-12-26', name: 'Break, winter' }],
  });

  await importing(app, [event('Leap day', 'DTSTART;VALUE=DATE:20280229', 'RRULE:FREQ=YEARLY')], '--replace');
  expect((await app.get('/api/scheduler/calendars/days')).dates).toEqual(['2028-02-29', '2032-02-29', '2036-02-29']);

  await importing(app, [event('Only', 'DTSTART;VALUE=DATE:20270701')], '--replace');
  expect((await downbeat(['calendar', 'list', '--url', app.url])).stdout).toContain('SAT, SUN, 1 date, 0 ranges');

  for (const [wrong, message] of [
    [[], 'it has no events'],
    [[['BEGIN:VEVENT', 'nonsense']], 'not valid iCalendar'],
    [[event('Never', 'DTSTART:20270101', 'RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30')], "'Never' cannot be read"],
  ]) {
    expect(await importing(app, wrong)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  }
});

test('a schedule on business days survives export and apply', async () => {
  const app = await testApp({ clock: new ManualClock('2027-07-05') });
  const run = (...args) => downbeat([...args, '--url', app.url], { now });
  const file = join(scratchFolder(), 'all.yaml');
  writeFileSync(file, 'name: days\nweekdays: [sat, sun]\ndates: [{date: 2027-07-30, name: Closed}]\n');
  expect((await run('apply', file)).code).toBe(0);
  expect((await run('apply', file)).stdout).toContain('1 unchanged');
  const flags = [
    '--exclude-calendar',
    'days',
    '--on-excluded',
    'previous',
    '--date-input',
    'month=slot, start-of month, format MMM d, yyyy',
  ];
  const { json } = await run(
    'schedule',
    'create',
    'bill',
    '--cron',
    '0 18 L * *',
    '--workflow',
    'w',
    '--json',
    ...flags,
  );
  expect(json.nextRunTime).toBe(Date.parse('2027-07-29T18:00Z'));
  expect((await app.post('/api/scheduler/preview?count=1', json)).slots).toEqual([
    { scheduledTime: Date.parse('2027-07-31T18:00Z'), inputs: { month: 'Jul 1, 2027' } },
  ]);
  const load = await app.get(`/api/scheduler/load?from=${Date.parse('2027-07-29')}&to=${Date.parse('2027-07-30')}`);
  expect(load.minutes).toMatchObject([{ time: json.nextRunTime, starts: 1 }]);
  await run('export', '-o', file);
  expect((await run('apply', file)).stdout).toContain('2 unchanged');
});

test('an import does not overwrite a calendar that someone creates or changes meanwhile', async () => {
  const app = await testApp();
  const gateway = await faultyGateway(app.url);
  const path = '/api/scheduler/calendars/days';
  for (const dates of [['2027-02-01'], ['2027-02-02']]) {
    gateway.faultFor = ({ method }) => method === 'PUT' && { until: app.put(path, { dates }) };
    expect((await importing(gateway, [event('Ours', 'DTSTART;VALUE=DATE:20270601')])).code).toBe(4);
    expect(await app.get(path)).toMatchObject({ dates });
  }
});
