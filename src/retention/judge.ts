/** Gathers what the verdicts on a batch depend on: the rules as they are now, the holds, and the latest runs. */

import { isDeepStrictEqual } from 'node:util';
import type { RetentionRule } from '../wire/retention.js';
import { idsOf } from './families.js';
import type { Family, Removal } from './history.js';
import type { LatestRunFinder } from './latest-runs.js';
import { Rules } from './rules.js';
import type { RetentionStores } from './stores.js';
import { type Keeping, reasonsToKeep } from './verdict.js';

export type Verdict = { family: Family } & ({ removal: Removal } | { keepings: Keeping[] } | { failure: string });

/** One for each pass. */
export class Judge {
  private known: { given: RetentionRule[]; rules: Rules } | undefined;

  constructor(
    private readonly stores: RetentionStores,
    private readonly latestRuns: LatestRunFinder,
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
    const held = await this.stores.holds.heldAmong(members);
    const { latest, laterRuns, unknown } = await this.latestRuns.among(members, rules);
    return families.map((family): Verdict => {
      const keepings = reasonsToKeep(family, { now, rules, held, latest });
      if (keepings) return { family, keepings };
      const failure = idsOf(family)
        .map((id) => unknown.get(id))
        .find((message) => message !== undefined);
      if (failure !== undefined) return { family, failure };
      const ruleTexts = family.map(({ workflowName, status }) => rules.termsOf(workflowName, status)?.rule ?? '');
      const later = [...new Set(idsOf(family).map((id) => laterRuns.get(id)))].filter((runs) => runs !== undefined);
      return { family, removal: { members: family, family, rules: ruleTexts, laterRuns: later } };
    });
  }
}
