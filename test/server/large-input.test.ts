import { expect, test } from 'vitest';
import { testProcess } from '../support/servers.js';

const times = (count, item) => Array(count).fill(item).join();
const keys = (count, value) => Array.from({ length: count }, (_, index) => `"k${index}":${value}`).join();

/** Route, body, and what the refusal says. */
const REFUSED = [
  ['POST /workflow', () => '['.repeat(5e6) + ']'.repeat(5e6), /more than 1000000 objects and arrays/],
  ['POST /workflow', () => `{"input":{"a":[${times(3e6, '{}')}]}}`, /more than 1000000 objects and arrays/],
  ['POST /workflow', () => `{"id":12345678901234567890,"text":"${'x'.repeat(1e7)}"}`, /^name: is required/],
  ['POST /workflow', () => `{"name":"a","taskToDomain":{${keys(3e5, 0)}}}`, /^taskToDomain\.k0: /],
  ['PUT /workflow/bulk/pause', () => `[${times(2e6, 0)}]`, /^item 0: .*expected string/],
  ['PUT /workflow/bulk/pause', () => `[${times(1e6, '"a"')}]`, /^must list 1 to 1000 items$/],
  ['POST /metadata/workflow', () => `{"name":"a","tasks":[${times(9e5, '{}')}]}`, /^tasks\.0\.name: is required/],
  ['PUT /scheduler/calendars/a', () => `{"dates":[${times(2e6, '""')}]}`, /^dates\.0: must be a real date/],
  ['PUT /scheduler/calendars/a', () => `{"${'k'.repeat(5e6)}":1}`, /^unknown key "k+…k+"; use one of/],
] as const;

test('large bodies that are wide, deep or all wrong get a short refusal from a server with a small heap', async () => {
  const server = await testProcess({ nodeFlags: ['--max-old-space-size=256'] });
  for (const [route, body, message] of REFUSED) {
    const [method, path] = route.split(' ');
    const reply = await server.call(method, `/api${path}`, body());
    expect(reply).toMatchObject({ status: 400, body: { message: expect.stringMatching(message) } });
    expect(reply.body.message.length).toBeLessThan(5000);
  }
}, 120_000);
