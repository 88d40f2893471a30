/** The rules and the state of retention, as an operator sees and sets them. */

import { messageOf } from '../common/errors.js';
import type { Writer } from '../common/revisions.js';
import type { WorkflowRetention } from '../wire/legal-holds.js';
import type { Backlog, RetentionRule, RetentionStatus, RulePreview, SavedRules } from '../wire/retention.js';
import { BacklogCounter } from './backlog.js';
import { previewRules } from './rule-preview.js';
import { checkRules, daysWarnings, orderWarnings, Rules, ruleWarnings } from './rules.js';
import type { RetentionSettings } from './settings.js';
import type { CleanerContext, WorkflowHistoryCleaner } from './workflow-history-cleaner.js';
import { retentionOf } from './workflow-retention.js';

export function settingWarnings({ retentionDays, catchUpDays, sweepOlder }: RetentionSettings): string[] {
  const walksNothing = catchUpDays === 0 && !sweepOlder;
  return [
    ...daysWarnings('retention-days', retentionDays),
    ...(walksNothing ? ['catch-up-days is 0 and sweep-older is off, so a pass looks at nothing'] : []),
  ];
}

/** With no open bucket, a retention much longer than the shortest ends where no pass looks. */
function reachWarnings(settings: RetentionSettings, rules: readonly RetentionRule[]): string[] {
  const { retentionDays, catchUpDays, sweepOlder } = settings;
  if (sweepOlder || catchUpDays === 0) return [];
  const reach = new Rules(rules, retentionDays).shortestDays + catchUpDays;
  const beyond = [
    ...(retentionDays >= reach ? ['retention-days'] : []),
    ...rules.flatMap(({ workflow, days = retentionDays }, index) =>
      days >= reach ? [`rule ${index + 1} (${workflow})`] : [],
    ),
  ];
  if (beyond.length === 0) return [];
  return [
    `sweep-older is off, so workflows over ${reach} days old are never deleted. That affects ${beyond.join(', ')}`,
  ];
}

const warningsOf = (settings: RetentionSettings, rules: readonly RetentionRule[]): string[] => [
  ...ruleWarnings(rules),
  ...orderWarnings(rules, settings.retentionDays),
  ...reachWarnings(settings, rules),
];

export class Overview {
  private readonly counter: BacklogCounter;

  constructor(
    private readonly context: CleanerContext,
    private readonly cleaner: WorkflowHistoryCleaner,
  ) {
    this.counter = new BacklogCounter(context.index, context.clock);
    context.events.on('passEnded', () => this.counter.expire());
    context.events.on('workflowsDeleted', ({ by }) => by !== 'cleaner' && this.counter.expire());
  }

  async status(): Promise<RetentionStatus> {
    const { settings, stores, clock } = this.context;
    const given = await stores.rules.read();
    const rules = new Rules(given, settings.retentionDays);
    const warnings = [...settingWarnings(settings), ...warningsOf(settings, given)];
    const { warning: clockWarning } = await this.context.clockGuard.read();
    if (clockWarning) warnings.unshift(clockWarning);
    const counted = await this.counter.read(rules.shortestDays).catch(messageOf);
    const backlog = typeof counted === 'object' ? counted : undefined;
    if (!backlog) warnings.push(`The backlog has not been counted: ${counted ?? 'counting is still under way'}`);
    const [lastRun] = await stores.passes.list(0, 1);
    const cutOff = { cutOff: rules.cutOffAt(clock.now()), cutOffDays: rules.shortestDays };
    return { settings, ...cutOff, nextRunTime: this.cleaner.nextRunTime(), lastRun, backlog, warnings };
  }

  async backlog(): Promise<Backlog | undefined> {
    const { settings, stores } = this.context;
    return this.counter.read(new Rules(await stores.rules.read(), settings.retentionDays).shortestDays);
  }

  async previewRules(rules: RetentionRule[], signal?: AbortSignal): Promise<RulePreview> {
    checkRules(rules);
    return { ...(await previewRules(this.context, rules, signal)), warnings: warningsOf(this.context.settings, rules) };
  }

  retentionOf(workflowId: string): Promise<WorkflowRetention> {
    return retentionOf(this.context, workflowId);
  }

  async saveRules(rules: RetentionRule[], writer: Writer): Promise<SavedRules & { revision: number }> {
    checkRules(rules);
    const revision = await this.context.stores.rules.save(rules, writer);
    const warnings = warningsOf(this.context.settings, rules);
    this.context.log[warnings.length > 0 ? 'warn' : 'info'](
      { actor: writer.actor, rules, warnings },
      'Retention rules were saved',
    );
    return { rules, warnings, revision };
  }
}
