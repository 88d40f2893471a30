/** Shared calendars of excluded dates. A change holds for every slot that is claimed after it. */

import { NOBODY } from '../../common/caller.js';
import { actionBetween, isSameJson } from '../../common/changes.js';
import { Conflict, NotFound } from '../../common/errors.js';
import { type Batches, batchesToRead, collect, mapBatches } from '../../common/lists.js';
import {
  checkRevision,
  NO_REVISION,
  ownerAfter,
  revised,
  revisionOf,
  unrevised,
  type Writer,
} from '../../common/revisions.js';
import { type Calendar, type CalendarInput, normalizeCalendar } from '../../wire/schedule-policy.js';
import type { ScheduleTransaction } from '../due-queue.js';
import { type Context, listed } from './context.js';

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
    if (!calendar) throw new NotFound(`Calendar '${name}' not found`);
    return revised(calendar);
  }

  /** Returns it with its `revision`. */
  save(name: string, input: CalendarInput, writer: Writer = NOBODY): Promise<Calendar> {
    return this.edit(name, writer, async (tx, orgId, old) => {
      const { name: _, ...content } = unrevised(normalizeCalendar(input));
      const calendar = { name, ...content, managedBy: ownerAfter(`Calendar '${name}'`, old?.managedBy, writer) };
      if (old && isSameJson(unrevised(old), calendar)) return revised(old);
      const revision = await this.record(tx, orgId, name, writer, old, calendar);
      await tx.saveCalendar(orgId, { ...calendar, revision });
      return { ...calendar, revision };
    });
  }

  delete(name: string, writer: Writer = NOBODY): Promise<void> {
    return this.edit(name, writer, async (tx, orgId, old) => {
      const users = await tx.referrers(orgId, 'calendar', name);
      if (users.length > 0) throw new Conflict(`Calendar '${name}' cannot be deleted: it is used by ${listed(users)}`);
      if (old) await this.record(tx, orgId, name, writer, old, undefined);
      await tx.deleteCalendar(orgId, name);
    });
  }

  private edit<Result>(
    name: string,
    writer: Writer,
    change: (tx: ScheduleTransaction, orgId: string, old: Calendar | undefined) => Promise<Result>,
  ): Promise<Result> {
    const orgId = this.context.org.getOrgId();
    return this.context.queue.transaction(async (tx) => {
      await tx.takeEditingTurn(orgId);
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
