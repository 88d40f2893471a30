/** Named holds. Each is a set of conditions that is tested at every delete, so it also covers runs that start later. */

import type { Caller } from '../common/caller.js';
import type { Clock } from '../common/clock.js';
import { InvalidInput, messageOf, NotFound, Refusal } from '../common/errors.js';
import { waitAtMost } from '../common/lifecycle.js';
import { PreconditionFailed } from '../common/revisions.js';
import type { HoldConditions, LegalHold, LegalHoldRequest, SavedLegalHold } from '../wire/legal-holds.js';
import { GlobError, parseGlob } from './glob.js';
import type { ExecutionDAOFacade } from './history.js';
import { matcherOf, narrows } from './hold-conditions.js';
import type { LegalHoldStore } from './stores.js';

const LONGEST_LOOK_UP = 10_000;

export interface SaveOptions {
  /** Refuses to replace a hold of the same name. */
  createOnly: boolean;
  mayNarrow: boolean;
}

const someOf = (ids: readonly string[]): string =>
  ids.slice(0, 5).join(', ') + (ids.length > 5 ? ` and ${ids.length - 5} more` : '');

function checkConditions(conditions: HoldConditions): void {
  const { workflow, from, to } = conditions;
  if (Object.values(conditions).every((value) => value === undefined)) {
    const needed = 'workflowIds, correlationId, workflow, schedule, from or to';
    throw InvalidInput.at('', `A hold needs at least one of ${needed}. To hold everything, set workflow to "*"`);
  }
  if (from !== undefined && to !== undefined && to < from)
    throw InvalidInput.at('to', 'must not be before the start of the range');
  try {
    if (workflow !== undefined) parseGlob(workflow);
  } catch (error) {
    throw error instanceof GlobError ? InvalidInput.at('workflow', error.message) : error;
  }
}

const notFound = (name: string): NotFound => new NotFound(`Legal hold '${name}' not found`);

export class LegalHolds {
  constructor(
    private readonly store: LegalHoldStore,
    private readonly executions: ExecutionDAOFacade,
    private readonly clock: Clock,
  ) {}

  async get(name: string): Promise<LegalHold> {
    const hold = await this.store.find(name);
    if (!hold) throw notFound(name);
    return hold;
  }

  async save(name: string, request: LegalHoldRequest, caller: Caller, options: SaveOptions): Promise<SavedLegalHold> {
    const { reason, ...given } = request;
    const conditions = { ...given, from: given.from || undefined, to: given.to || undefined };
    checkConditions(conditions);
    const hold = await this.store.save(name, caller, (stored) => {
      if (stored && options.createOnly) {
        throw new PreconditionFailed(`A hold named '${name}' exists already (${stored.reason}). Choose another name`);
      }
      if (stored && !options.mayNarrow && narrows(stored, conditions)) {
        throw new Refusal(403, `This change would narrow the hold '${name}', which needs the admin role`);
      }
      const { createTime = this.clock.now(), createdBy = caller.actor } = stored ?? {};
      return { name, reason, ...conditions, createTime, createdBy };
    });
    return { ...hold, warnings: await this.warningsFor(conditions) };
  }

  async release(name: string, caller: Caller): Promise<void> {
    if (!(await this.store.release(name, caller))) throw notFound(name);
  }

  /** Points out what the hold does not protect, although its author probably thinks so. */
  private async warningsFor(conditions: HoldConditions): Promise<string[]> {
    const { workflowIds, correlationId, workflow, schedule } = conditions;
    const warnings = Object.entries({ correlationId, workflow, schedule })
      .filter(([, text]) => text !== text?.trim())
      .map(([field]) => `${field} begins or ends with a space, so it matches only values that do too`);
    if (schedule !== undefined && !(await this.store.scheduleExists(schedule))) {
      warnings.push(
        `No schedule is named '${schedule}' now. The hold matches only runs that were started under that name`,
      );
    }
    const going = (await this.store.beingDeleted()).filter(matcherOf(conditions)).map(({ workflowId }) => workflowId);
    if (going.length > 0) warnings.push(`The hold came too late for ${someOf(going)}: Conductor is deleting them now`);
    if (!workflowIds) return warnings;
    const unchecked = (cause: string): string[] => [`The hold is in force, but its ids could not be checked: ${cause}`];
    const checking = this.idWarnings(workflowIds, conditions).catch((error: unknown) => unchecked(messageOf(error)));
    return [
      ...warnings,
      ...((await waitAtMost(this.clock, LONGEST_LOOK_UP, checking)) ?? unchecked('it took too long')),
    ];
  }

  private async idWarnings(ids: readonly string[], conditions: HoldConditions): Promise<string[]> {
    const { families, unreadable } = await this.executions.readFamilies(ids);
    const members = families.flat();
    const known = new Set([...members, ...unreadable].map(({ workflowId }) => workflowId));
    const held = new Set([...members.filter(matcherOf(conditions)), ...unreadable].map(({ workflowId }) => workflowId));
    const unknown = ids.filter((id) => !known.has(id));
    const excluded = ids.filter((id) => known.has(id) && !held.has(id));
    return [
      ...(unknown.length > 0 ? [`No stored workflow has these ids: ${someOf(unknown)}`] : []),
      ...(excluded.length > 0 ? [`Not held, because the other conditions do not match: ${someOf(excluded)}`] : []),
    ];
  }
}
