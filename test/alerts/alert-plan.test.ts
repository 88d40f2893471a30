import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AlertPlan } from '../../src/alerts/alert-plan.js';
import { problemOfRun } from '../../src/alerts/problems.js';
import { channelsFor } from '../../src/common/alert-routing.js';

const MINUTE = 60_000;
const subject = { orgId: 'default', scheduleName: 'job' };
const rules = { reminderInterval: 60 * MINUTE, minInterval: 5 * MINUTE, channels: [] };

/** The messages about a job that runs every minute, where `true` is a success. */
function messagesFor(outcomes: boolean[]) {
  const [alerts, messages] = [[], []];
  for (const [minute, succeeds] of outcomes.entries()) {
    const now = minute * MINUTE;
    const open = alerts.filter(({ status }) => status.state !== 'closed');
    const plan = new AlertPlan(now, rules, open);
    const recentAlerts = alerts.filter(
      (one) => one.problem.type === 'run-failed' && one.firstTime > now - 60 * MINUTE,
    ).length;
    if (succeeds) plan.succeed({ ...subject, slot: now, isCron: true });
    else
      plan.raise(problemOfRun({ ...subject, slot: now, origin: 'cron', state: 'failed' }), {
        channels: ['a'],
        recentAlerts,
      });
    for (const alert of open) if (plan.dueTime(alert) <= now) plan.attend(alert);
    alerts.push(...plan.created);
    messages.push(...plan.messages.map(({ message }) => ({ ...message, minute })));
  }
  return messages;
}

test('a job that fails every minute sends one message an hour, and the counts add up', () => {
  const messages = messagesFor(Array(121).fill(false));
  expect(messages.map(({ minute, occurrences }) => [minute, occurrences])).toEqual([
    [0, 1],
    [60, 60],
    [120, 60],
  ]);
  expect(new Set(messages.map(({ id }) => id)).size).toBe(3);
});

test('however a job fails and succeeds, an hour has few messages, and every alert is closed exactly once', () => {
  const property = fc.property(fc.array(fc.boolean(), { minLength: 100, maxLength: 240 }), (outcomes) => {
    const messages = messagesFor([...outcomes, ...Array(20).fill(true)]);
    for (const { minute } of messages) {
      expect(
        messages.filter((other) => other.minute >= minute && other.minute < minute + 60).length,
      ).toBeLessThanOrEqual(12);
    }
    const opened = messages.filter(({ kind, problem }) => kind === 'first' && problem.type === 'run-failed');
    expect(messages.flatMap(({ resolves }) => resolves)).toEqual(opened.map(({ id }) => id));
    expect(opened[0]?.minute ?? -1).toBe(outcomes.indexOf(false));
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

test('a run that began while the clock was ahead, and fails after the correction, is closed by the next success', () => {
  const plan = new AlertPlan(0, rules, []);
  const problem = problemOfRun({ ...subject, slot: 1000 * MINUTE, origin: 'cron', state: 'timed-out' });
  plan.raise(problem, { channels: [], recentAlerts: 0 });
  plan.succeed({ ...subject, slot: MINUTE, isCron: true });
  expect(plan.openAlerts(subject)).toEqual([]);
});

test("a schedule's tag reaches its channel although it has a space after the colon", () => {
  const channels = [{ name: 'ops', tags: ['team:ops'], catchAll: false }];
  expect(channelsFor(channels, { tags: [{ key: 'team', value: ' ops' }], alertChannels: [] })).toEqual(['ops']);
});
