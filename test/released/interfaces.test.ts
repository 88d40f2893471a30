/** What was released may be added to, and nothing else. */

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratchFolder } from '../support/stores.js';
import { breakingChanges } from './breaking-changes.js';
import { exportedTypes } from './exported-types.js';
import { INTERFACES, released } from './interfaces.js';

test.each(INTERFACES)('nothing that was released in $name is broken', async ({ name, read, compared }) => {
  expect(breakingChanges(compared(released(name)), compared(await read()))).toEqual([]);
});

function brokenBy(name, edit) {
  const { compared } = INTERFACES.find((candidate) => candidate.name === name);
  const edited = released(name);
  edit(edited);
  return breakingChanges(compared(released(name)), compared(edited)).join('\n');
}

const PREVIEW = '/api/scheduler/preview';
const query = (spec) => spec.paths[PREVIEW].post.parameters;
const count = (spec) => query(spec).find(({ name }) => name === 'count');
const calendar = (spec) => spec.components.schemas.Calendar;
const policy = (spec) => spec.components.schemas.PolicyInput;
const serve = ({ given }) => given.downbeat.properties.serve;

describe('the check', () => {
  test.each([
    ['a removed route', 'openapi', (spec) => delete spec.paths[PREVIEW], `POST ${PREVIEW}: removed`],
    ['a removed parameter', 'openapi', (spec) => query(spec).splice(0), 'query count: removed'],
    ['a required parameter', 'openapi', (spec) => Object.assign(count(spec), { required: true }), 'now required'],
    ['a lower limit', 'openapi', (spec) => Object.assign(count(spec).schema, { maximum: 9 }), 'maximum is now 9'],
    ['a removed reply field', 'openapi', (spec) => delete calendar(spec).properties.dates, 'dates: removed'],
    ['an optional reply field', 'openapi', (spec) => delete calendar(spec).required, 'dates: may now be absent'],
    ['a required field', 'openapi', (spec) => Object.assign(policy(spec), { required: ['maxRuns'] }), 'now required'],
    ['a removed enum value', 'openapi', (spec) => policy(spec).properties.overlap.enum.shift(), 'lost "allow"'],
    [
      'a narrowed type',
      'openapi',
      (spec) => (policy(spec).properties.catchUpWindow = { type: 'string' }),
      'lost number',
    ],
    ['a removed key', 'settings', ({ given }) => delete given['downbeat.port'], 'downbeat.port: removed'],
    ['a removed choice', 'settings', ({ given }) => given['downbeat.log.format'].enum.shift(), 'lost "auto"'],
    ['a removed flag', 'commands', (usage) => delete serve(usage).properties['--demo'], '--demo: removed'],
    ['a required flag', 'commands', (usage) => serve(usage).required.push('--port'), '--port: now required'],
  ])('fails on %s', (_, name, edit, message) => {
    expect(brokenBy(name, edit)).toContain(message);
  });

  test('passes a new route, parameter, field and enum value, and a higher limit', () => {
    const additions = (spec) => {
      spec.paths['/api/new'] = spec.paths[PREVIEW];
      query(spec).push({ in: 'query', name: 'new', schema: { type: 'string' } });
      count(spec).schema.maximum *= 2;
      calendar(spec).properties.owner = { type: 'string' };
      calendar(spec).required.push('owner');
      policy(spec).properties.overlap.enum.push('new');
    };
    expect(brokenBy('openapi', additions)).toBe('');
  });

  test('tells a change of declarations that breaks from one that adds', () => {
    const original = `export interface Options { port?: number | string; next?: Options }
      export interface Server { url: string; state: 'up' | 'down' }
      export type Unused = 'a' | 'b';
      export declare function start(options: Options): Promise<Server>;`;
    const changes = [
      ['export declare function', 'export declare const extra: 1; declare function', 'start: removed'],
      ['number | string', 'number', 'port: lost string'],
      ['port?', 'port', 'port: now required'],
      ['url: string;', '', 'url: removed'],
      ['url: string', 'url: string | null', 'url: may now be null'],
      ["'a' | 'b'", "'a'", 'Unused: lost "b"'],
      ['Options)', 'Options, more: number)', 'argument 2: now required'],
      ['Options)', 'Options, more?: number)', /^$/],
      ['url: string;', 'url: string; pid: number;', /^$/],
      ['next?', 'host?: string; next?', /^$/],
    ];
    const folder = scratchFolder();
    const sources = [original, ...changes.map(([from, to]) => original.replace(from, to))];
    const files = sources.map((_, index) => join(folder, `${index}.d.ts`));
    for (const [index, file] of files.entries()) writeFileSync(file, `${sources[index]}\nexport {};`);
    const all = exportedTypes({ ...files });
    const only = (index, named) =>
      Object.fromEntries(
        Object.entries(named).flatMap(([name, type]) =>
          name.startsWith(`${index} `) ? [[name.split(' ')[1], type]] : [],
        ),
      );
    const version = (index) => ({ ...all, received: only(index, all.received), either: only(index, all.either) });
    for (const [index, [, , message]] of changes.entries()) {
      expect(breakingChanges(version(0), version(index + 1)).join('\n')).toMatch(message);
    }
  });
});
