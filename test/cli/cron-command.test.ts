import { expect, it } from 'vitest';
import { downbeat } from '../support/command-line.js';

const now = () => Date.parse('2027-03-12T00:00:00Z');
const cron = (args, options) => downbeat(['cron', ...args], { now, ...options });

it('shows the meaning and the next times by the clock of the zone', async () => {
  const { code, stdout } = await cron(['0 0 9 * * MON-FRI', '--zone', 'America/New_York', '--count', 2]);
  expect(code).toBe(0);
  expect(stdout.split('\n')).toEqual([
    'At 09:00, only on Monday through Friday (America/New_York)',
    '  Fri 2027-03-12T09:00:00-05:00',
    '  Mon 2027-03-15T09:00:00-04:00',
    '',
  ]);
});

it('prints the shape of a preview as JSON, under the rule that is asked for', async () => {
  const flags = [
    '--zone',
    'Europe/Berlin',
    '--daylight-saving',
    'once',
    '--after',
    '2027-03-27T12:00:00Z',
    '--count',
    1,
  ];
  expect((await cron(['0 30 2 * * *', ...flags, '--json'])).json).toEqual({
    description: 'At 02:30, every day',
    times: [Date.parse('2027-03-28T01:00:00Z')],
    warnings: [],
  });
});

it.each([
  [['0 9 * * MON backup.sh'], "keep only '0 9 * * MON'"],
  [['@at 2027-01-01T17:00'], 'has no time after 2027-03-12'],
  [['0 0 0 31 4 *'], 'never fires'],
  [['@daily', '--zone', 'Europe/Berln'], "did you mean 'Europe/Berlin'"],
  [['0', '0', '9', 'README.md'], 'in quotes'],
  [['@daily', '--count', '0'], '--count: must be a whole number'],
  [['@daily', '--after', '2027-01-01'], '--after: must be epoch milliseconds, or ISO 8601'],
  [['@daily', '--zoen', 'UTC'], 'Did you mean --zone?'],
  [[], 'missing required argument'],
])('refuses %j with exit code 2', async (args, message) => {
  expect(await cron(args)).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
});

it('colours only a terminal, and not one with NO_COLOR', async () => {
  const isColoured = async (options) => (await cron(['0 0 0 31 * *'], options)).stdout.includes('\x1b[');
  expect(await isColoured({ isTTY: true })).toBe(true);
  expect(await isColoured({ isTTY: true, env: { NO_COLOR: '1' } })).toBe(false);
  expect(await isColoured({ isTTY: false })).toBe(false);
});
