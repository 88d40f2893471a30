/** Lists of schedules, read in small batches however many there are and however large their inputs. */

import { type Batches, batchesToRead, mapBatches, type StreamedPage } from '../../common/lists.js';
import { revisionOf } from '../../common/revisions.js';
import type { Schedule, Tag } from '../../wire/schedule.js';
import type { Detail, ScheduleFilter, ScheduleSearch } from '../catalog.js';
import type { Context } from './context.js';
import { present } from './present.js';

const NAMES_AT_ONCE = 5000;

export interface ListOptions {
  detail?: Detail;
  withTags?: boolean;
  withRevision?: boolean;
}

export type ListedSchedule = Schedule & { tags?: Tag[] };

export class ScheduleLists {
  constructor(private readonly context: Context) {}

  /** In order of name. A schedule that exists throughout is listed exactly once, whatever happens to the others. */
  all(filter: ScheduleFilter, options: ListOptions = {}): Batches<ListedSchedule> {
    return this.walk(this.context.org.getOrgId(), filter, options);
  }

  async page(
    search: ScheduleSearch,
    options: ListOptions = {},
    signal?: AbortSignal,
  ): Promise<StreamedPage<ListedSchedule>> {
    const orgId = this.context.org.getOrgId();
    const { totalHits, results: names } = await this.context.catalog.search(orgId, search, signal);
    return { totalHits, results: this.read(orgId, names, options) };
  }

  read(
    orgId: string,
    names: readonly string[],
    { detail = 'whole', withTags, withRevision }: ListOptions,
  ): Batches<ListedSchedule> {
    const { catalog } = this.context;
    const batches = batchesToRead(names, String, (some) => catalog.sizes(orgId, some, detail));
    return mapBatches(batches, async (batch) => {
      const stored = await catalog.schedules(orgId, batch, detail);
      // Read second, so that they are at least as new as the revision.
      const tags = withTags ? await catalog.tagsOf(orgId, batch) : undefined;
      const shown = await present(this.context, stored);
      if (!tags && !withRevision) return shown;
      return shown.map((schedule, index) => ({
        ...schedule,
        revision: withRevision ? revisionOf(stored[index]) : undefined,
        tags: tags?.get(schedule.name),
      }));
    });
  }

  private async *walk(orgId: string, filter: ScheduleFilter, options: ListOptions): Batches<ListedSchedule> {
    for (let after: string | undefined = ''; after !== undefined; ) {
      const names: string[] = await this.context.catalog.namesAfter(orgId, filter, after, NAMES_AT_ONCE);
      yield* this.read(orgId, names, options);
      after = names[NAMES_AT_ONCE - 1];
    }
  }
}
