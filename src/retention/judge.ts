/** Gathers what the verdicts on a batch depend on: the rules as they are now, the holds, and the latest runs. */

import { isDeepStrictEqual } from 'node:util';
import type { RetentionRule } from '../wire/retention.js';
import { idsOf } from './families.js';
import type { ExecutionDAOFacade, Family, IndexDAO, Removal } from './history.js';
import { LatestRunFinder } from './latest-runs.js';
import { unsettledObstacle } from './obstacles.js';
import { Rules } from './rules.js';
import type { RetentionSettings } from './settings.js';
import type { RetentionStores } from './stores.js';
import { type KeepCause, reasonsToKeep } from './verdict.js';

export type Verdict = { family: Family } & ({ removal: Removal } | { causes: KeepCause[] } | { failure: string });

export interface JudgeContext {
  settings: RetentionSettings;
  index: IndexDAO;
  executions: ExecutionDAOFacade;
  stores: RetentionStores;
}

/** One for each pass. */
export class Judge {
  private known: { given: RetentionRule[]; rules: Rules } | undefined;
  private readonly latestRuns: LatestRunFinder;

  constructor(
    private readonly context: JudgeContext,
    private readonly readRules: () => Promise<RetentionRule[]> = () => context.stores.rules.read(),
  ) {
    this.latestRuns = new LatestRunFinder(context.index, context.executions);
  }

  /** Read for each batch, so that lengthening a rule also protects from the pass that is under way. */
  private async currentRules(): Promise<Rules> {
    const given = await this.readRules();
    if (!this.known || !isDeepStrictEqual(given, this.known.given)) {
      this.known = { given, rules: new Rules(given, this.context.settings.retentionDays) };
    }
    return this.known.rules;
  }

  async verdictsOn(families: readonly Family[], now: number): Promise<Verdict[]> {
    const rules = await this.currentRules();
    const members = families.flat();
    const held = await this.context.stores.holds.heldAmong(members);
    const unsettled = await this.context.stores.unsettledAmong(members);
    const { latest, laterRuns, unknown } = await this.latestRuns.among(members, rules);
    return families.map((family): Verdict => {
      const causes = reasonsToKeep(family, { now, rules, held, latest });
      if (causes) return { family, causes };
      const [{ workflowId: rootId }] = family;
      if (unsettled.has(rootId)) {
        return {
          family,
          causes: family.map(() => ({ reason: 'changed', message: unsettledObstacle(rootId).message })),
        };
      }
      const failure = idsOf(family)
        .map((id) => unknown.get(id))
        .find((message) => message !== undefined);
      if (failure !== undefined) return { family, failure };
      const ruleTexts = family.map(({ workflowName, status }) => rules.ruleFor(workflowName, status)?.rule ?? '');
      const later = [...new Set(idsOf(family).map((id) => laterRuns.get(id)))].filter((runs) => runs !== undefined);
      return { family, removal: { members: family, family, rules: ruleTexts, laterRuns: later } };
    });
  }
}
