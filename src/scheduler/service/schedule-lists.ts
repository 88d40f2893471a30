/** Lists of schedules, read in small batches however many there are and however large their inputs. */

import { type Batches, batchesToRead, mapBatches, type StreamedPage } from '../../common/lists.js';
import type { Schedule, Tag } from '../../wire/schedule.js';
import type { Detail, ScheduleFilter, ScheduleSearch } from '../catalog.js';
import type { Context } from './context.js';
import { present } from './present.js';

const NAMES_AT_ONCE = 5000;

export class ScheduleLists {
  constructor(private readonly context: Context) {}

  /** In order of name. A schedule that exists throughout is listed exactly once, whatever happens to the others. */
  all(filter: ScheduleFilter, detail: Detail = 'whole'): Batches<Schedule> {
    return this.walk(this.context.org.getOrgId(), filter, detail);
  }

  async page(search: ScheduleSearch, detail: Detail = 'whole', signal?: AbortSignal): Promise<StreamedPage<Schedule>> {
    const orgId = this.context.org.getOrgId();
    const { totalHits, results: names } = await this.context.catalog.search(orgId, search, signal);
    return { totalHits, results: this.read(orgId, names, detail) };
  }

  withTags(schedules: Batches<Schedule>): Batches<Schedule & { tags: Tag[] }> {
    const orgId = this.context.org.getOrgId();
    return mapBatches(schedules, async (batch) => {
      const names = batch.map(({ name }) => name);
      const tags = await this.context.catalog.tagsOf(orgId, names);
      return batch.map((schedule) => ({ ...schedule, tags: tags.get(schedule.name) ?? [] }));
    });
  }

  read(orgId: string, names: readonly string[], detail: Detail): Batches<Schedule> {
    const { catalog } = this.context;
    const batches = batchesToRead(names, String, (some) => catalog.sizes(orgId, some, detail));
    return mapBatches(batches, async (batch) => present(this.context, await catalog.schedules(orgId, batch, detail)));
  }

  private async *walk(orgId: string, filter: ScheduleFilter, detail: Detail): Batches<Schedule> {
    for (let after: string | undefined = ''; after !== undefined; ) {
      const names: string[] = await this.context.catalog.namesAfter(orgId, filter, after, NAMES_AT_ONCE);
      yield* this.read(orgId, names, detail);
      after = names[NAMES_AT_ONCE - 1];
    }
  }
}
