/** Decides whether a family goes. Pure. */

import type { KeepReason } from '../wire/retention.js';
import type { Family, Member } from './history.js';
import type { Rules } from './rules.js';
import type { HoldsByWorkflow } from './stores.js';

export interface VerdictInputs {
  now: number;
  rules: Rules;
  held: HoldsByWorkflow;
  /** The members that are among the latest which their rule keeps. */
  latest: ReadonlySet<string>;
}

export interface KeepCause {
  reason: KeepReason;
  message: string;
}

/** The most important first. */
const OWN_REASONS = ['running', 'held', 'young', 'index-only', 'latest'] as const;
type OwnReason = (typeof OWN_REASONS)[number];

const IN_WORDS: Record<OwnReason, string> = {
  running: 'has not finished',
  held: 'is held',
  young: 'has not expired',
  'index-only':
    'was archived by Conductor, whose index has its only copy; set downbeat.conductor.delete-index-only to delete it',
  latest: 'is among the latest that its rule keeps',
};

function ownReason(member: Member, { now, rules, held, latest }: VerdictInputs): OwnReason | undefined {
  const rule = rules.ruleFor(member.workflowName, member.status);
  if (!rule) return 'running';
  if (held.has(member.workflowId)) return 'held';
  if (now - member.endTime < rule.keepFor) return 'young';
  if (member.indexOnly) return 'index-only';
  return latest.has(member.workflowId) ? 'latest' : undefined;
}

/** Undefined when the family goes; else why each of its members stays, in their order. */
export function reasonsToKeep(family: Family, inputs: VerdictInputs): KeepCause[] | undefined {
  const reasons = family.map((member) => ownReason(member, inputs));
  const mainReason = OWN_REASONS.find((reason) => reasons.includes(reason));
  if (!mainReason) return undefined;
  const keeper = family[reasons.indexOf(mainReason)];
  const forFamily: KeepCause = {
    reason: `family-${mainReason}`,
    message: `Workflow ${keeper?.workflowId} of its family ${IN_WORDS[mainReason]}`,
  };
  return reasons.map((reason) => (reason ? { reason, message: `It ${IN_WORDS[reason]}` } : forFamily));
}
