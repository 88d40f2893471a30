/** Shared calendars of excluded dates. A change holds for every slot that is claimed after it. */

import { NOBODY } from '../../common/caller.js';
import { actionBetween, isSameJson } from '../../common/changes.js';
import { Conflict, NotFound } from '../../common/errors.js';
import { giveWay } from '../../common/give-way.js';
import { type Batches, batchesToRead, collect, mapBatches } from '../../common/lists.js';
import {
  checkRevision,
  hasNoOwner,
  NO_REVISION,
  ownerAfter,
  revised,
  revisionOf,
  unrevised,
  type Writer,
} from '../../common/revisions.js';
import { type Calendar, type CalendarInput, normalizeCalendar } from '../../wire/schedule-policy.js';
import type { ScheduleTransaction } from '../due-queue.js';
import { planRest } from '../plan/edits.js';
import { type Context, listed } from './context.js';

const RESCHEDULED_AT_ONCE = 100;

const notFound = (name: string): NotFound => new NotFound(`Calendar '${name}' not found`);

export class CalendarService {
  constructor(private readonly context: Context) {}

  list(): Promise<Calendar[]> {
    return collect(this.stream(false));
  }

  /** In order of name. */
  stream(withRevision: boolean): Batches<Calendar> {
    return mapBatches(this.read(this.context.org.getOrgId()), (batch) => batch.map(withRevision ? revised : unrevised));
  }

  /** With its `revision`. */
  async get(name: string): Promise<Calendar> {
    const [calendar] = await this.context.catalog.calendars(this.context.org.getOrgId(), [name]);
    if (!calendar) throw notFound(name);
    return revised(calendar);
  }

  /** Returns it with its `revision`. */
  async save(name: string, input: CalendarInput, writer: Writer = NOBODY): Promise<Calendar> {
    const saved = await this.edit(name, writer, async (tx, orgId, old) => {
      const { name: _, ...content } = unrevised(normalizeCalendar(input));
      const calendar = { name, ...content, managedBy: ownerAfter(`Calendar '${name}'`, old?.managedBy, writer) };
      if (old && isSameJson(unrevised(old), calendar)) return revised(old);
      const revision = await this.record(tx, orgId, name, writer, old, calendar);
      await tx.saveCalendar(orgId, { ...calendar, revision });
      return { ...calendar, revision };
    });
    await this.rescheduleMoves(name);
    return saved;
  }

  delete(name: string, writer: Writer = NOBODY): Promise<void> {
    return this.edit(name, writer, async (tx, orgId, old) => {
      const users = await tx.referrers(orgId, 'calendar', name);
      if (users.length > 0) throw new Conflict(`Calendar '${name}' cannot be deleted: it is used by ${listed(users)}`);
      if (old) await this.record(tx, orgId, name, writer, old, undefined);
      await tx.deleteCalendar(orgId, name);
    });
  }

  disown(name: string, writer: Writer): Promise<void> {
    return this.edit(name, writer, async (tx, orgId, old) => {
      if (!old) throw notFound(name);
      const { managedBy, ...calendar } = unrevised(old);
      if (managedBy === undefined) throw hasNoOwner(`Calendar '${name}'`);
      const revision = await this.record(tx, orgId, name, writer, old, calendar);
      await tx.saveCalendar(orgId, { ...calendar, revision });
    });
  }

  /** A moved slot may now be due sooner. If this is cut short, such a slot starts late, when its schedule is next due. */
  private async rescheduleMoves(calendar: string): Promise<void> {
    const { queue, planner, org } = this.context;
    const filter = { movedBy: { orgId: org.getOrgId(), calendar } };
    let keys = await queue.keysAfter(undefined, RESCHEDULED_AT_ONCE, filter);
    if (keys.length === 0) return;
    for (; keys.length > 0; keys = await queue.keysAfter(keys.at(-1), RESCHEDULED_AT_ONCE, filter)) {
      await planner.commit({
        purpose: 'edit',
        lock: (tx) => tx.lock(keys, 'wait'),
        decide: async ({ entries }, context) => ({
          plans: entries.map((entry) => planRest(entry, context)),
          result: undefined,
        }),
      });
      await giveWay();
    }
    await queue.announceChange();
  }

  private edit<Result>(
    name: string,
    writer: Writer,
    change: (tx: ScheduleTransaction, orgId: string, old: Calendar | undefined) => Promise<Result>,
  ): Promise<Result> {
    const orgId = this.context.org.getOrgId();
    return this.context.queue.transaction(async (tx) => {
      await tx.lockForEditing(orgId);
      const [old] = await tx.calendars(orgId, [name]);
      checkRevision(`Calendar '${name}'`, revisionOf(old), writer);
      return change(tx, orgId, old);
    });
  }

  /** Returns the new revision. */
  private async record(
    tx: ScheduleTransaction,
    orgId: string,
    name: string,
    caller: Writer,
    old: Calendar | undefined,
    after: Calendar | undefined,
  ): Promise<number> {
    const logged = (await tx.changes.lastRevisions(orgId, 'calendar', [name])).get(name) ?? NO_REVISION;
    const revision = Math.max(logged, revisionOf(old)) + 1;
    const change = { action: actionBetween(old, after), revision, before: old && unrevised(old), after };
    await tx.changes.record([{ time: this.context.clock.now(), caller, orgId, kind: 'calendar', name, ...change }]);
    return revision;
  }

  private async *read(orgId: string): Batches<Calendar> {
    const { catalog } = this.context;
    const sizes = await catalog.calendarSizes(orgId);
    const names = batchesToRead([...sizes.keys()], String, async () => sizes);
    yield* mapBatches(names, (batch) => catalog.calendars(orgId, batch));
  }
}
