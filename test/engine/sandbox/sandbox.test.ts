import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { Unavailable } from '../../../src/common/errors.js';
import { Sandbox, ScriptError } from '../../../src/engine/sandbox/sandbox.js';

const roomy = { threads: 2, timeLimit: 60_000, memoryLimitMb: 32 };
const sandbox = new Sandbox(roomy);
afterAll(() => sandbox.stop());

function ownSandbox(options) {
  const own = new Sandbox({ ...roomy, ...options });
  onTestFinished(() => own.stop());
  return own;
}

async function faultOf(running) {
  const error = await running.catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ScriptError);
  return error.message;
}

describe('a script', { timeout: 60_000 }, () => {
  test.each([
    ['$.a + $.b', 6.5],
    ["if ($.a % 2 === 0) { 'even'; } else { 'odd'; }", 'even'],
    ['function twice(n) { return 2 * n; } twice($.a);', 8],
    ['JSON.stringify($.map)', '{"k":[1,null]}'],
    ['({ at: new Date(0), gone: undefined, n: 0 / 0 })', { at: '1970-01-01T00:00:00.000Z', gone: null, n: 'NaN' }],
    [
      "[$.get('a'), $.map.containsKey('k'), $.map.k.size(), $.map.get('k').get(0), $.map.keySet()]",
      [4, true, 2, 1, ['k']],
    ],
    [
      'const keys = []; for (const key in $.map) keys.push(key); [keys, $.map.k.contains(1), $.map.isEmpty()]',
      [['k'], true, false],
    ],
    ['[typeof $.size, typeof $.get]', ['undefined', 'undefined']],
    ['var nothing = 1;', null],
    ["console.log('ignored'); $.odd", 'a\0b\ud800é😀'],
    ['(function depth(n) { return n && 1 + depth(n - 1); })(1000)', 1000],
  ])('gives its completion value: %s', async (source, expected) => {
    const bindings = { a: 4, b: 2.5, map: { k: [1, null] }, odd: 'a\0b\ud800é😀' };
    expect(await sandbox.runScript(source, bindings)).toEqual(expected);
  });

  test.each([
    "new Date(0).toLocaleDateString('en-CA', { timeZone: 'Europe/Berlin' })",
    "(1.5).toLocaleString('de')",
    "'a'.localeCompare('b', undefined, { numeric: true })",
  ])('fails rather than ignore a locale or zone: %s', async (source) => {
    await expect(sandbox.runScript(source, {})).rejects.toThrow('cannot take a locale or options');
  });

  test('sees nothing of the host, nor of an earlier script', async () => {
    await sandbox.runScript('globalThis.left = 1; Object.prototype.also = 2', {});
    const kinds = '[typeof left, typeof {}.also, typeof process, typeof require, typeof fetch, typeof std]';
    expect(await sandbox.runScript(kinds, {})).toEqual(Array(6).fill('undefined'));
  });

  test('keeps 64-bit integers exact, and fails rather than round one', async () => {
    const id = 9007199254740993n;
    expect(await sandbox.runScript('[$.id, $.id + 2n, "" + $.id, JSON.stringify($), $.id > 5]', { id })).toEqual([
      id,
      id + 2n,
      `${id}`,
      `{"id":${id}}`,
      true,
    ]);
    expect(await sandbox.runScript('2n ** 60n', {})).toBe(2n ** 60n);
    expect(await faultOf(sandbox.runScript('$.id + 1', { id }))).toMatch(/bigint/i);
  });

  test.each([
    ["\nthrow new Error('bad row')", /^Error: bad row \(line 2\)$/],
    ["throw 'plain'", /^plain$/],
    ['throw { code: 7 }', /"code":7/],
    ['a b (', /SyntaxError/],
    ['const a = {}; a.a = a; a', /circular|stack overflow/i],
    ['(async () => 1)()', /promise/],
    ['(function f() { f(); })()', /stack overflow/],
    ['const kept = []; for (;;) kept.push("x".repeat(1e6) + kept.length)', /32 MB of memory/],
    ['JSON.parse(\'{"__proto__": 1}\')', /__proto__/],
    ['let a = []; for (let i = 0; i < 300; i++) a = [a]; a', /nested/],
    [' '.repeat(1_000_001), /characters long/],
  ])('fails alone, and says why: case %#', async (source, reason) => {
    expect(await faultOf(sandbox.runScript(source, {}))).toMatch(reason);
    expect(await sandbox.runScript('1 + 1', {})).toBe(2);
  });

  test('may not give more than the output limit', async () => {
    const running = ownSandbox({ memoryLimitMb: 128 }).runScript('"x".repeat(10_000_001)', {});
    expect(await faultOf(running)).toMatch(/result is over/);
  });
});

describe('a jq query', { timeout: 60_000 }, () => {
  test.each([
    ['.xs[] | select(. > 1)', [2, 3]],
    ['empty', []],
    ['{ a: [1] } | [leaf_paths]', [[['a', 0]]]],
    ['-.xs[0]', [-1]],
    ['def inc: . + 1; .xs | map(inc) # a comment', [[2, 3, 4]]],
    ['.text', ['a\nb\0é']],
    ['{ id, text: (.id | tostring) }', [{ id: 9007199254740993n, text: '9007199254740993' }]],
    ['env, $ENV', [{}, {}]],
  ])('gives all its results: %s', async (query, expected) => {
    expect(await sandbox.runJq(query, { xs: [1, 2, 3], text: 'a\nb\0é', id: 9007199254740993n })).toEqual(expected);
  });

  test.each([
    ['.xs | map(', /syntax error/],
    ['1, error("after a result")', /^jq: error: after a result$/],
    ['[range(1e9)]', /32 MB of memory/],
    ['def f: 1 + f; f', /32 MB of memory/],
    ['.\0 | 1', /NUL/],
  ])('fails alone, and says why: %j', async (query, reason) => {
    expect(await faultOf(sandbox.runJq(query, {}))).toMatch(reason);
    expect(await sandbox.runJq('.a', { a: 1 })).toEqual([1]);
  });

  test('keeps NUL and 64-bit integers, and refuses a lone surrogate instead of replacing it', async () => {
    const input = { text: 'a\0😀\\udc00', id: 9223372036854775807n };
    expect(await sandbox.runJq('.', input)).toEqual([input]);
    expect(await faultOf(sandbox.runJq('.', ['\\\udc00']))).toMatch(/lone surrogate/);
  });
});

describe('the threads', { timeout: 60_000 }, () => {
  test('end a program at the time limit', async () => {
    const hasty = ownSandbox({ timeLimit: 200 });
    expect(await faultOf(hasty.runScript('for (;;) try { for (;;); } catch {}', {}))).toMatch(/more than 0.2 s/);
    expect(await faultOf(hasty.runJq('def f: f; f', {}))).toMatch(/more than 0.2 s/);
  });

  test('leave room for other scripts behind any number of runs of a runaway one, and stop without blaming it', async () => {
    const own = ownSandbox({});
    const runaways = Promise.allSettled(Array.from({ length: 50 }, () => own.runScript('for (;;);', {})));
    const doubled = await Promise.all([1, 2, 3].map((n) => own.runScript('2 * $.n', { n })));
    expect(doubled).toEqual([2, 4, 6]);

    await own.stop();
    for (const { reason } of await runaways) expect(reason).toBeInstanceOf(Unavailable);
    await expect(own.runScript('1', {})).rejects.toBeInstanceOf(Unavailable);
  });
});
