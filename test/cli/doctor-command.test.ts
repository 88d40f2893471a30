import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { completedRuns, NOOP, newWorkflow } from '../conductor/harness.js';
import { cleanup } from '../retention/harness.js';
import { testApp } from '../support/app.js';
import { commandLineOf } from '../support/command-line.js';
import { faultyGateway } from '../support/faulty-gateway.js';
import { scratchFolder } from '../support/stores.js';

const problemsOf = async (run) =>
  JSON.parse((await run('doctor', '--json')).stdout)
    .checks.filter(({ status }) => status === 'problem')
    .map(({ name }) => name);

it('passes a new installation, and fails one whose archive cannot be written, with the remedy', async () => {
  const { stdout } = await commandLineOf((await testApp()).url).ok('doctor');
  for (const name of ['Downbeat', 'Database', 'Lock', 'Archive'])
    expect(stdout).toMatch(new RegExp(`^ok +${name} `, 'm'));

  const file = join(scratchFolder(), 'file');
  writeFileSync(file, '');
  const app = await testApp({ settings: cleanup({ 'archive-directory': join(file, 'archive') }) });
  expect(await commandLineOf(app.url)('doctor')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^problem +Archive .*\n +Remedy: Let Downbeat write to/m),
    stderr: expect.stringContaining('found 1 problem'),
  });
});

it('names each way in which an attached search can be wrong', async () => {
  const server = await testApp();
  await completedRuns(server, await newWorkflow(server, NOOP), 3);
  const gateway = await faultyGateway(server.url);
  const run = commandLineOf((await testApp({ settings: { 'downbeat.conductor.url': gateway.url } })).url);
  expect(await problemsOf(run)).toEqual([]);
  const nothing = { status: 200, body: '{"totalHits":0,"results":[]}' };
  for (const [faultFor, expected] of [
    [({ url }) => ({ url: url.replace('%3AASC', '%3ADESC') }), ['Sorting']],
    [({ url }) => ({ url: url.replace(/startTime%3E\d+/, 'startTime%3E0') }), ['Time bounds']],
    [({ url }) => (url.includes('workflowType') ? nothing : undefined), ['Look-ups']],
    [({ url }) => url.includes('/search') && nothing, ['Index']],
    [({ url }) => url.includes('/search') && { status: 500, body: '{"status":500,"message":"Refused"}' }, ['Index']],
  ]) {
    gateway.faultFor = faultFor;
    expect(await problemsOf(run)).toEqual(expected);
  }
  expect((await run('doctor')).stdout).toMatch(/^warning +Conductor's archive +Not checked, because the search fails/m);
});
