/**
 * Finds the runs that `keepLatest` keeps. The index only suggests them: a run counts once it has been read from the
 * store, and with fewer confirmed runs than the rule asks for, every run of that name stays.
 */

import { LRUCache } from 'lru-cache';
import { Unavailable } from '../common/errors.js';
import type { ExecutionDAOFacade, IndexDAO, Member } from './history.js';
import { failedObstacle } from './obstacles.js';
import type { AppliedRule, Rules } from './rules.js';

export interface LatestRuns {
  /** The members that stay, because too few later runs have been confirmed. */
  latest: Set<string>;
  /** For each other member under `keepLatest`, the later runs that allow it to go. */
  laterRuns: Map<string, readonly Member[]>;
  /** The members for which the look-up failed, and why. */
  unknown: Map<string, string>;
}

/** The members of one name that one rule governs. */
interface Group {
  workflowName: string;
  rule: AppliedRule;
  members: Member[];
}

const REMEMBERED_IDS = 200_000;

const latestFirst = (a: Member, b: Member): number =>
  b.endTime - a.endTime || Number(b.workflowId > a.workflowId) - Number(b.workflowId < a.workflowId);

const belongsTo = ({ workflowName, rule }: Group, run: Member): boolean =>
  run.workflowName === workflowName && rule.statuses.some((status) => status === run.status);

function groupsOf(members: readonly Member[], rules: Rules): Map<string, Group> {
  const groups = new Map<string, Group>();
  for (const member of members) {
    const { workflowName, status } = member;
    const rule = rules.ruleFor(workflowName, status);
    if (!rule?.keepLatest) continue;
    const key = `${rule.keepLatest} ${rule.statuses} ${workflowName}`;
    const group = groups.get(key) ?? { workflowName, rule, members: [] };
    groups.set(key, group);
    group.members.push(member);
  }
  return groups;
}

/** One for each pass. */
export class LatestRunFinder {
  /** The index's suggestions for each group, or why it has none. They are read from the store again for each batch. */
  private readonly suggestions = new LRUCache<string, string[] | string>({
    maxSize: REMEMBERED_IDS,
    sizeCalculation: (ids) => (typeof ids === 'string' ? 1 : ids.length + 1),
  });

  constructor(
    private readonly index: IndexDAO,
    private readonly executions: Pick<ExecutionDAOFacade, 'readMembers'>,
  ) {}

  async among(members: readonly Member[], rules: Rules): Promise<LatestRuns> {
    const found: LatestRuns = { latest: new Set(), laterRuns: new Map(), unknown: new Map() };
    for (const [key, group] of groupsOf(members, rules)) {
      const suggested = await this.suggestedRuns(key, group);
      if (typeof suggested === 'string') {
        for (const { workflowId } of group.members) found.unknown.set(workflowId, suggested);
        continue;
      }
      const byId = new Map([...suggested, ...group.members].map((run) => [run.workflowId, run]));
      const inStore = [...byId.values()].filter((run) => !run.indexOnly);
      const kept = inStore.sort(latestFirst).slice(0, group.rule.keepLatest);
      const lastKept = kept[group.rule.keepLatest - 1];
      for (const member of group.members) {
        if (lastKept && latestFirst(lastKept, member) < 0) found.laterRuns.set(member.workflowId, kept);
        else found.latest.add(member.workflowId);
      }
    }
    return found;
  }

  /** As the store has them now, or why they cannot be told. */
  private async suggestedRuns(key: string, group: Group): Promise<Member[] | string> {
    const { workflowName, rule } = group;
    const read = async (ids: readonly string[]): Promise<Member[]> =>
      (await this.executions.readMembers(ids)).filter((run) => belongsTo(group, run));
    const earlier = this.suggestions.get(key);
    if (typeof earlier === 'string') return earlier;
    try {
      const stillThere = earlier && (await read(earlier));
      if (stillThere && stillThere.length === earlier.length) return stillThere;
      const ids = await this.index.latestFinished(workflowName, rule.statuses, rule.keepLatest);
      this.suggestions.set(key, ids);
      return await read(ids);
    } catch (error) {
      if (error instanceof Unavailable) throw error;
      const failure = `The latest runs of ${workflowName} could not be found: ${failedObstacle(error).message}`;
      this.suggestions.set(key, failure);
      return failure;
    }
  }
}
