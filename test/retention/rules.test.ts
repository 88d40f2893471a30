import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { DAY } from '../../src/common/clock.js';
import { bucketsBefore } from '../../src/retention/buckets.js';
import { covers, matches, parseGlob } from '../../src/retention/glob.js';
import { RecentIds } from '../../src/retention/recent-ids.js';
import { checkRules, Rules, ruleWarnings } from '../../src/retention/rules.js';

describe('a glob', () => {
  it.each([
    ['*', 'team/.hidden name', true],
    ['billing_*', 'billing_', true],
    ['billing_*', 'Billing_x', false],
    ['billing', 'billing_x', false],
    ['a.b', 'axb', false],
    ['a+(b)|$', 'a+(b)|$', true],
    ['?', '😀', true],
    ['v[0-9]', 'v7', true],
    ['v[!0-9]', 'v7', false],
    ['v[a-]', 'v-', true],
    ['{etl,sync}_*', 'sync_users', true],
    ['{etl,sync}_*', 'mail_users', false],
    ['a\\*', 'a*', true],
    ['a\\*', 'ab', false],
    ['*a'.repeat(100).concat('b'), 'a'.repeat(255), false],
  ])('%s against %s is %s', (glob, name, expected) => {
    expect(matches(parseGlob(glob), name)).toBe(expected);
  });

  const text = (letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 6 });

  it('agrees with a regular expression, and covers another only if it matches all that the other does', () => {
    const property = fc.property(text('ab*?'), text('ab*?'), text('ab'), (one, other, name) => {
      const expression = new RegExp(`^${one.replaceAll('?', '.').replaceAll('*', '.*')}$`);
      expect(matches(parseGlob(one), name)).toBe(expression.test(name));
      if (covers(parseGlob(one), parseGlob(other)) && matches(parseGlob(other), name)) expect(name).toMatch(expression);
    });
    fc.assert(property, { seed: 5, numRuns: 3000 });
  });
});

describe('rules', () => {
  it('go by the first match, and else by the default', () => {
    const rules = new Rules(
      [
        { workflow: 'pay_*', statuses: ['FAILED'], days: 90 },
        { workflow: 'pay_*', days: 0.5, keepLatest: 3 },
      ],
      30,
    );
    expect(rules.ruleFor('pay_out', 'FAILED')).toMatchObject({ keepFor: 90 * DAY, rule: 'rule 1 (pay_*): 90 days' });
    expect(rules.ruleFor('pay_out', 'COMPLETED')).toEqual({
      keepFor: DAY / 2,
      keepLatest: 3,
      statuses: ['COMPLETED', 'TERMINATED', 'TIMED_OUT'],
      rule: 'rule 2 (pay_*): 0.5 days, latest 3 kept',
    });
    expect(rules.ruleFor('mail', 'FAILED').rule).toBe('retention-days: 30 days');
    expect(rules.ruleFor('mail', 'PAUSED')).toBeUndefined();
    expect(rules.cutOffAt(DAY)).toBe(DAY / 2);
  });

  const rule = (workflow, statuses) => ({ workflow, statuses, days: 1 });

  it.each([
    [[rule('*'), rule('pay_*')], '1.workflow: can never match'],
    [[rule('pay_*'), rule('pay_{in,out}_?', ['FAILED'])], '1.workflow: can never match'],
    [[rule('a', ['FAILED']), rule('*', ['COMPLETED']), rule('a', ['FAILED', 'COMPLETED'])], '"a" and "*" above'],
    [[rule('[z-a]')], '0.workflow: [z-a] matches no character'],
    [[rule('pay_[')], '0.workflow: [ is not closed'],
    [[rule('{a,b}'.repeat(20))], 'more than 100 alternatives'],
    [[{ workflow: 'a' }], '0.days: a rule needs days, keepLatest or both'],
  ])('are refused when one cannot work: %j', (rules, message) => {
    expect(() => checkRules(rules)).toThrow(message);
  });

  it('are accepted when a later one still has workflows left to it', () => {
    expect(() => checkRules([rule('pay_?'), rule('pay_*'), rule('*', ['FAILED']), rule('*')])).not.toThrow();
  });

  it('warn of 0 days, a fraction of a day and a stray space', () => {
    const rules = [{ workflow: 'a', days: 0 }, { workflow: 'b', days: 0.25 }, rule('{c, d}'), rule('e')];
    expect(ruleWarnings(rules)).toEqual([
      expect.stringContaining('as soon as it ends'),
      expect.stringContaining('6 hours'),
      expect.stringContaining('stray space'),
    ]);
  });
});

describe('buckets', () => {
  it('go back from the cut-off a day at a time, and then over all that is older, without gap or overlap', () => {
    expect(bucketsBefore(10 * DAY - 1, 2, true).map(({ from, before }) => [from / DAY, before / DAY])).toEqual([
      [9, 10],
      [8, 9],
      [0, 8],
    ]);
  });

  it('do not exist before 1970', () => {
    expect(bucketsBefore(-DAY, 7, true)).toEqual([]);
  });
});

it('the cache of recent ids forgets the oldest, so that it stays bounded', () => {
  const recent = new RecentIds(2);
  expect([...'abacdaeba'].map((id) => Number(recent.addIfNew(id))).join('')).toBe('110110111');
});
