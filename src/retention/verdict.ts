/** Decides whether a family goes. Pure. */

import type { KeepReason } from '../wire/retention.js';
import type { Family, Member } from './history.js';
import type { Rules } from './rules.js';

export interface Circumstances {
  now: number;
  rules: Rules;
  held: ReadonlySet<string>;
  /** The members that are among the latest which their rule keeps. */
  latest: ReadonlySet<string>;
}

export interface Keeping {
  reason: KeepReason;
  message: string;
}

/** The weightiest first. */
const OWN_REASONS = ['running', 'held', 'young', 'latest'] as const;
type OwnReason = (typeof OWN_REASONS)[number];

const IN_WORDS: Record<OwnReason, string> = {
  running: 'has not finished',
  held: 'is held',
  young: 'has not expired',
  latest: 'is among the latest that its rule keeps',
};

function ownReason(member: Member, { now, rules, held, latest }: Circumstances): OwnReason | undefined {
  const terms = rules.termsOf(member.workflowName, member.status);
  if (!terms) return 'running';
  if (held.has(member.workflowId)) return 'held';
  if (now - member.endTime < terms.keepFor) return 'young';
  return latest.has(member.workflowId) ? 'latest' : undefined;
}

/** Undefined when the family goes; else why each of its members stays, in their order. */
export function reasonsToKeep(family: Family, circumstances: Circumstances): Keeping[] | undefined {
  const reasons = family.map((member) => ownReason(member, circumstances));
  const weightiest = OWN_REASONS.find((reason) => reasons.includes(reason));
  if (!weightiest) return undefined;
  const keeper = family[reasons.indexOf(weightiest)];
  const forFamily: Keeping = {
    reason: `family-${weightiest}`,
    message: `Workflow ${keeper?.workflowId} of its family ${IN_WORDS[weightiest]}`,
  };
  return reasons.map((reason) => (reason ? { reason, message: `It ${IN_WORDS[reason]}` } : forFamily));
}
