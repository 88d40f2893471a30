import { expect, test } from 'vitest';
import { retryAfterOf } from '../../src/conductor/replies.js';
import { startBody } from '../../src/conductor/start-body.js';
import { verdictOn } from '../../src/conductor/start-verdict.js';
import { slotOf } from './harness.js';

const reply = (status, text = '', headers = {}) => ({ kind: 'reply', status, headers, text });
const conductorSays = (status, message, more) => reply(status, JSON.stringify({ status, message, ...more }));

test.for([
  ['a reset or a timeout', { kind: 'lost', reason: 'other side closed' }],
  ["a gateway's 502", reply(502, '<h1>Bad Gateway</h1>')],
  ['a 503, even with Retry-After', reply(503, '', { 'retry-after': '1' })],
  ['a 504', reply(504)],
  ["a gateway's 408", reply(408, 'stream timeout')],
  ["Conductor's own 500", conductorSays(500, 'Unable to acquire JDBC Connection')],
  ['a 200 with a login page', reply(200, '<html>Sign in</html>')],
  ['a 200 with nothing', reply(200)],
  ['a 303', reply(303)],
])('%s leaves a start in doubt', ([, exchanged]) => {
  expect(verdictOn(exchanged).kind).toBe('unconfirmed');
});

test.for([
  ['a connection that was never made', { kind: 'unsent', reason: 'ECONNREFUSED' }],
  ['a 429', conductorSays(429, 'Slow down')],
  ['a 401', reply(401)],
  ['a 403 for an expired token', conductorSays(403, 'Expired', { error: 'EXPIRED_TOKEN' })],
  ['a redirect', reply(308)],
  ['the 404 of a gateway without a backend', reply(404, '{"message":"no Route matched"}')],
  ["Conductor's 404 for a wrong base path", conductorSays(404, 'No static resource api/api/workflow.')],
])('%s turns every start away, and fails none', ([, exchanged]) => {
  expect(verdictOn(exchanged)).toMatchObject({ kind: 'turned-away', everyStart: true });
});

test("a firewall's 403 concerns one start, and may be mended", () => {
  expect(verdictOn(reply(403, 'Blocked'))).toMatchObject({ kind: 'turned-away', everyStart: false });
});

test.for([
  conductorSays(403, 'No EXECUTE access to billing'),
  conductorSays(409, 'Already running'),
  conductorSays(500, 'ERROR: value too long for type character varying(128)'),
  reply(413),
])('$status $text can never succeed', (exchanged) => {
  expect(verdictOn(exchanged).kind).toBe('refused');
});

test.for(['a-1', '"a-1"', 'a-1\r\n'])('the workflow id is read from %j', (text) => {
  expect(verdictOn(reply(200, text))).toEqual({ kind: 'started', workflowId: 'a-1' });
});

test("Conductor's words reach a record on one bounded line", () => {
  const { reason } = verdictOn(conductorSays(400, `a\n\u001b[31m\0b${'x'.repeat(5000)}`));
  expect(reason).toMatch(/^Conductor answered 400: a \[31m bx{400,500}$/);
});

test.for([
  [{ 'retry-after': '7' }, 7000],
  [{ 'retry-after': 'Mon, 04 Jan 2027 00:00:09 GMT', date: 'Mon, 04 Jan 2027 00:00:00 GMT' }, 9000],
  [{ 'retry-after': 'soon' }, undefined],
  [{}, undefined],
])('the headers %j ask for a wait of %s ms', ([headers, wait]) => {
  expect(retryAfterOf(reply(429, '', headers), 0)).toBe(wait);
});

test("a request gets the record's id as the correlation id and idempotency key that it lacks", () => {
  const slot = slotOf('flow', { correlationId: '', version: 0, idempotencyStrategy: 'FAIL' });
  expect(startBody(slot)).toMatchObject({
    version: undefined,
    correlationId: slot.executionId,
    idempotencyKey: slot.executionId,
    idempotencyStrategy: 'RETURN_EXISTING',
  });
});

test('a request keeps its own', () => {
  const own = { version: 2, correlationId: 'c', idempotencyKey: 'k', idempotencyStrategy: 'FAIL_ON_RUNNING' };
  expect(startBody(slotOf('flow', own))).toMatchObject(own);
});
