/** Gathers what the verdicts on a batch depend on: the rules as they are now, the holds, and the latest runs. */

import { isDeepStrictEqual } from 'node:util';
import { LRUCache } from 'lru-cache';
import { Unavailable } from '../common/errors.js';
import type { RetentionRule } from '../wire/retention.js';
import { idsOf } from './families.js';
import type { Family, IndexDAO, Member, Removal } from './history.js';
import { failedObstacle } from './obstacles.js';
import { Rules, type Terms } from './rules.js';
import type { RetentionStores } from './stores.js';
import { type Keeping, reasonsToKeep } from './verdict.js';

export type Verdict = { family: Family } & ({ removal: Removal } | { keepings: Keeping[] } | { failure: string });

const REMEMBERED_LATEST_IDS = 200_000;

/** One for each pass. */
export class Judge {
  private known: { given: RetentionRule[]; rules: Rules } | undefined;
  /** The latest of a name are never deleted, so one look lasts the pass; newer runs only make it keep more. */
  private readonly latest = new LRUCache<Terms, Set<string> | string>({
    maxSize: REMEMBERED_LATEST_IDS,
    sizeCalculation: (ids) => (typeof ids === 'string' ? 1 : ids.size + 1),
  });

  constructor(
    private readonly stores: RetentionStores,
    private readonly index: IndexDAO,
    private readonly defaultDays: number,
  ) {}

  /** Read for each batch, so that lengthening a rule also protects from the pass that is under way. */
  async currentRules(): Promise<Rules> {
    const given = await this.stores.rules.read();
    if (!this.known || !isDeepStrictEqual(given, this.known.given)) {
      this.known = { given, rules: new Rules(given, this.defaultDays) };
    }
    return this.known.rules;
  }

  async verdictsOn(families: readonly Family[], now: number): Promise<Verdict[]> {
    const rules = await this.currentRules();
    const members = families.flat();
    const held = await this.stores.holds.heldAmong(idsOf(members));
    const { latest, unknown } = await this.findLatest(members, rules);
    return families.map((family): Verdict => {
      const keepings = reasonsToKeep(family, { now, rules, held, latest });
      if (keepings) return { family, keepings };
      const familyIds = idsOf(family);
      const failure = familyIds.map((id) => unknown.get(id)).find((message) => message !== undefined);
      if (failure !== undefined) return { family, failure };
      const ruleTexts = family.map(({ workflowName, status }) => rules.termsOf(workflowName, status)?.rule ?? '');
      return { family, removal: { members: family, familyIds, rules: ruleTexts } };
    });
  }

  private async findLatest(
    members: readonly Member[],
    rules: Rules,
  ): Promise<{ latest: Set<string>; unknown: Map<string, string> }> {
    const [latest, unknown] = [new Set<string>(), new Map<string, string>()];
    for (const { workflowId, workflowName, status } of members) {
      const terms = rules.termsOf(workflowName, status);
      if (!terms?.keepLatest) continue;
      const found = this.latest.get(terms) ?? (await this.lookUpLatest(workflowName, terms));
      if (typeof found === 'string') unknown.set(workflowId, found);
      else if (found.has(workflowId)) latest.add(workflowId);
    }
    return { latest, unknown };
  }

  /** The ids, or why they cannot be told. */
  private async lookUpLatest(workflowName: string, terms: Terms): Promise<Set<string> | string> {
    const found = await this.index.latestFinished(workflowName, terms.statuses, terms.keepLatest).then(
      (ids) => new Set(ids),
      (error: unknown) => {
        if (error instanceof Unavailable) throw error;
        return `The latest runs of ${workflowName} cannot be told: ${failedObstacle(error).message}`;
      },
    );
    this.latest.set(terms, found);
    return found;
  }
}
