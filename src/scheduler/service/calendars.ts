/** Shared calendars of excluded dates. A change holds for every slot that is claimed after it. */

import { Conflict, NotFound } from '../../common/errors.js';
import { type Batches, batchesToRead, collect, mapBatches } from '../../common/lists.js';
import type { Calendar, CalendarInput } from '../../wire/schedule-policy.js';
import { type Context, listed } from './context.js';

export class CalendarService {
  constructor(private readonly context: Context) {}

  list(): Promise<Calendar[]> {
    return collect(this.stream());
  }

  /** In order of name. */
  stream(): Batches<Calendar> {
    return this.read(this.context.org.getOrgId());
  }

  async get(name: string): Promise<Calendar> {
    const [calendar] = await this.context.queue.calendars(this.context.org.getOrgId(), [name]);
    if (!calendar) throw new NotFound(`Calendar '${name}' not found`);
    return calendar;
  }

  async save(name: string, { description, dates, ranges }: CalendarInput): Promise<Calendar> {
    const orgId = this.context.org.getOrgId();
    const calendar = { name, description, dates, ranges };
    await this.context.queue.transaction((tx) => tx.saveCalendar(orgId, calendar));
    return calendar;
  }

  delete(name: string): Promise<void> {
    const orgId = this.context.org.getOrgId();
    return this.context.queue.transaction(async (tx) => {
      await tx.takeEditingTurn(orgId);
      const users = await tx.referrers(orgId, 'calendar', name);
      if (users.length > 0) throw new Conflict(`Calendar '${name}' cannot be deleted: it is used by ${listed(users)}`);
      await tx.deleteCalendar(orgId, name);
    });
  }

  private async *read(orgId: string): Batches<Calendar> {
    const { catalog } = this.context;
    const sizes = await catalog.calendarSizes(orgId);
    const names = batchesToRead([...sizes.keys()], String, async () => sizes);
    yield* mapBatches(names, (batch) => catalog.calendars(orgId, batch));
  }
}
