import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, it, onTestFinished } from 'vitest';
import { testApp } from '../support/app.js';
import { commandLineOf, downbeat } from '../support/command-line.js';
import { runDownbeat } from '../support/servers/downbeat.mjs';

async function webServer(answer) {
  const server = createServer(answer).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

describe('the server', () => {
  it('is found with or without /api, and --url beats the environment', async () => {
    const { url } = await testApp();
    for (const given of [url, `${url}/`, `${url}/api`, `${url}/api/`, new URL(url).host]) {
      const result = await commandLineOf('not a url')('schedule', 'list', '--json', '--url', given);
      expect(result, given).toEqual({ code: 0, stdout: '[]\n', stderr: '' });
    }
  });

  it('gives exit code 5 when it does not answer', async () => {
    const url = await webServer((request) => request.socket.destroy());
    expect(await commandLineOf(url)('schedule', 'list')).toMatchObject({
      code: 5,
      stderr: expect.stringContaining(`no answer from ${url}/api`),
    });
  });

  it('may have started a run if its reply is lost, but not if it refuses the connection', async () => {
    const runOn = (url) => commandLineOf(url)('schedule', 'run', 'billing');
    expect(await runOn(await webServer((request) => request.socket.destroy()))).toMatchObject({
      code: 5,
      stderr: expect.stringMatching(/may have arrived.*add --idempotency-key \S+/),
    });
    const app = await testApp();
    await app.stop();
    expect(await runOn(app.url)).toMatchObject({ code: 5, stderr: expect.not.stringContaining('may have arrived') });
  });

  it('is named with the whole path when it answers with a web page', async () => {
    const url = await webServer((_, reply) => reply.end('<html>Sign in</html>'));
    expect(await commandLineOf(url)('schedule', 'list')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`GET ${url}/api/scheduler/schedules answered 200 with a body that is not`),
    });
  });

  it('is refused, and not repeated, when its URL holds a password', async () => {
    const { host } = new URL(await webServer((_, reply) => reply.end()));
    const { code, stderr } = await commandLineOf(`http://me:hunter2@${host}`)('schedule', 'list');
    expect([code, stderr.includes('hunter2')]).toEqual([2, false]);
  });
});

describe('credentials', () => {
  const settings = { 'downbeat.auth.key-id': 'deploy', 'downbeat.auth.key-secret': 'a-long-and-secret-secret' };
  const key = { CONDUCTOR_AUTH_KEY: 'deploy', CONDUCTOR_AUTH_SECRET: 'a-long-and-secret-secret' };
  const list = (url, env) => commandLineOf(url, { env })('schedule', 'list');

  it('are exchanged for a token, and give exit code 6 when missing or wrong', async () => {
    const { url } = await testApp({ settings });
    expect((await list(url, key)).code).toBe(0);
    expect(await list(url, {})).toMatchObject({ code: 6, stderr: expect.stringContaining('CONDUCTOR_AUTH_KEY') });
    const wrong = await list(url, { ...key, CONDUCTOR_AUTH_SECRET: 'hunter2' });
    expect([wrong.code, wrong.stderr.includes('hunter2')]).toEqual([6, false]);
    expect((await list(url, { CONDUCTOR_AUTH_KEY: 'deploy' })).code).toBe(2);
  });

  it('do no harm on a server that needs none', async () => {
    expect((await list((await testApp()).url, key)).code).toBe(0);
  });
});

it.each([
  ...'list get create delete pause resume run rerun backfill history'.split(' ').map((name) => `schedule ${name}`),
  ...'run status hold release audit'.split(' ').map((name) => `cleanup ${name}`),
  ...['schedule', 'cleanup', 'cron', 'apply', 'export'],
])('the help of %s has --json, an example and the exit codes', async (command) => {
  const { code, stdout } = await downbeat([...command.split(' '), '--help']);
  expect(code).toBe(0);
  expect(stdout).toMatch(new RegExp(`--json.*Examples:\\n  downbeat ${command} ?.*Exit codes`, 's'));
});

describe('as a process', () => {
  it('exits with the code of its failure, and of wrong usage', async () => {
    const { url } = await testApp();
    const missing = runDownbeat(['schedule', 'get', 'nightly', '--url', url]);
    const misused = runDownbeat(['schedule', 'lst', '--url', url]);
    expect((await Promise.all([missing.exited, misused.exited])).map(({ code }) => code)).toEqual([3, 2]);
    expect(missing.stderr).toBe("downbeat: Schedule 'nightly' not found\n");
  });

  it('is quiet when its reader has gone', async () => {
    const program = runDownbeat(['cron', '* * * * * *', '--count', '1000']);
    program.child.stdout.destroy();
    expect([(await program.exited).code, program.stderr]).toEqual([0, '']);
  });
});
