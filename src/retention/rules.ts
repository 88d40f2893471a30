/** The ordered retention rules: which one governs a workflow, and which lists are refused. */

import { LRUCache } from 'lru-cache';
import { DAY } from '../common/clock.js';
import { InvalidInput } from '../common/errors.js';
import { FINISHED_STATUSES, type FinishedStatus, type RetentionRule } from '../wire/retention.js';
import { covers, type Glob, GlobError, matches, overlaps, parseGlob } from './glob.js';

/** How long workflows of one name and status stay. */
export interface AppliedRule {
  keepFor: number;
  keepLatest: number;
  /** The statuses of this name that the same rule governs, and among which the latest are counted. */
  statuses: readonly FinishedStatus[];
  /** For the audit. */
  rule: string;
}

interface ParsedRule extends RetentionRule {
  glob: Glob;
}

export function isFinished(status: string): status is FinishedStatus {
  return FINISHED_STATUSES.some((finished) => finished === status);
}

const names = (rule: RetentionRule, status: FinishedStatus): boolean => rule.statuses?.includes(status) ?? true;

const inDays = (days: number): string => `${days} ${days === 1 ? 'day' : 'days'}`;

export class Rules {
  /** The shortest retention of any rule, or of none. */
  readonly shortestDays: number;
  readonly longestDays: number;
  private readonly rules: ParsedRule[];
  private readonly byName = new LRUCache<string, Map<string, AppliedRule>>({ max: 10_000 });

  constructor(
    rules: readonly RetentionRule[],
    private readonly defaultDays: number,
  ) {
    this.rules = rules.map(parseRule);
    const allDays = [defaultDays, ...rules.map(({ days = defaultDays }) => days)];
    [this.shortestDays, this.longestDays] = [Math.min(...allDays), Math.max(...allDays)];
  }

  cutOffAt(now: number): number {
    return now - Math.round(this.shortestDays * DAY);
  }

  /** Undefined for a status that is not a finished one. */
  ruleFor(workflowName: string, status: string): AppliedRule | undefined {
    let byStatus = this.byName.get(workflowName);
    if (!byStatus) {
      byStatus = this.rulesByStatus(workflowName);
      this.byName.set(workflowName, byStatus);
    }
    return byStatus.get(status);
  }

  private rulesByStatus(workflowName: string): Map<string, AppliedRule> {
    const matching = this.rules.filter(({ glob }) => matches(glob, workflowName));
    const ruleOf = (status: FinishedStatus): ParsedRule | undefined => matching.find((rule) => names(rule, status));
    const applied = (rule: ParsedRule | undefined): AppliedRule => {
      const { days = this.defaultDays, keepLatest = 0 } = rule ?? {};
      const source = rule ? `rule ${this.rules.indexOf(rule) + 1} (${rule.workflow})` : 'retention-days';
      return {
        keepFor: Math.round(days * DAY),
        keepLatest,
        statuses: FINISHED_STATUSES.filter((status) => ruleOf(status) === rule),
        rule: `${source}: ${inDays(days)}${keepLatest ? `, latest ${keepLatest} kept` : ''}`,
      };
    };
    return new Map(FINISHED_STATUSES.map((status) => [status, applied(ruleOf(status))]));
  }
}

function parseRule(rule: RetentionRule, index: number): ParsedRule {
  try {
    return { ...rule, glob: parseGlob(rule.workflow) };
  } catch (error) {
    throw error instanceof GlobError ? InvalidInput.at(`${index}.workflow`, error.message) : error;
  }
}

/** Refuses a rule that says nothing, and one that earlier rules leave nothing to match. */
export function checkRules(rules: readonly RetentionRule[]): void {
  const parsed = rules.map(parseRule);
  for (const [index, rule] of parsed.entries()) {
    if (rule.days === undefined && rule.keepLatest === undefined) {
      throw InvalidInput.at(`${index}.days`, 'a rule needs days, keepLatest or both');
    }
    const wider = parsed.slice(0, index).filter((earlier) => covers(earlier.glob, rule.glob));
    const takers = (rule.statuses ?? FINISHED_STATUSES).map((status) => wider.find((one) => names(one, status)));
    if (takers.every((taker) => taker !== undefined)) {
      const globs = [...new Set(takers.map(({ workflow }) => `"${workflow}"`))].join(' and ');
      const message = `can never match, because its workflows are all covered by ${globs} above. Move this rule up, or remove it`;
      throw InvalidInput.at(`${index}.workflow`, message);
    }
  }
}

/** For a retention that is allowed, but may not be what was meant. */
export function daysWarnings(subject: string, days: number | undefined): string[] {
  if (days === 0) return [`${subject} is 0 days: a workflow may be deleted as soon as it ends`];
  if (days === undefined || Number.isInteger(days)) return [];
  return [`${subject} is not a whole number of days: ${days} days are ${Number((days * 24).toPrecision(6))} hours`];
}

export function ruleWarnings(rules: readonly RetentionRule[]): string[] {
  return rules.flatMap(({ workflow, days }, index) => {
    const subject = `Rule ${index + 1} (${workflow})`;
    const spaces = /^\s|\s$|\{.*(\s,|,\s).*\}/.test(workflow);
    return [
      ...daysWarnings(`The retention of rule ${index + 1} (${workflow})`, days),
      ...(spaces ? [`${subject} has a stray space, which a name must have too in order to match`] : []),
    ];
  });
}

const MOST_ORDER_WARNINGS = 20;

/** For each earlier rule that deletes some of a later rule's workflows sooner than the later rule says. */
export function orderWarnings(rules: readonly RetentionRule[], defaultDays: number): string[] {
  const parsed = rules.map((rule, index) => ({ ...parseRule(rule, index), index, days: rule.days ?? defaultDays }));
  const warnings: string[] = [];
  for (const later of parsed) {
    for (const earlier of parsed.slice(0, later.index)) {
      if (earlier.days >= later.days || warnings.length === MOST_ORDER_WARNINGS) continue;
      if (!overlaps(earlier.glob, later.glob)) continue;
      const above = parsed
        .slice(0, earlier.index)
        .filter(({ glob }) => covers(glob, earlier.glob) || covers(glob, later.glob));
      const taken = FINISHED_STATUSES.filter(
        (status) => names(earlier, status) && names(later, status) && !above.some((rule) => names(rule, status)),
      );
      if (taken.length === 0) continue;
      const which = taken.length < FINISHED_STATUSES.length ? `${taken.join(' or ')} workflows` : 'workflows';
      warnings.push(
        `Rule ${earlier.index + 1} (${earlier.workflow}) comes before rule ${later.index + 1} (${later.workflow}), so ${which} ` +
          `that match both are deleted after ${inDays(earlier.days)}, not ${inDays(later.days)}. ` +
          `If that is not intended, move rule ${later.index + 1} up`,
      );
    }
  }
  return warnings;
}
