/** Tags of schedules. They are no part of the schedule, so a save leaves them alone. */

import type { Tag } from '../../wire/schedule.js';
import { type Context, keyFor, noSuchSchedule } from './context.js';

const MOST_LISTED = 1000;

const isSame = (a: Tag, b: Tag): boolean => a.key === b.key && a.value === b.value;

export class TagService {
  constructor(private readonly context: Context) {}

  async of(name: string): Promise<Tag[]> {
    const { catalog, org } = this.context;
    if (!(await catalog.sizes(org.getOrgId(), [name], 'whole')).has(name)) throw noSuchSchedule(name);
    return (await catalog.tagsOf(org.getOrgId(), [name])).get(name) ?? [];
  }

  inUse(): Promise<Tag[]> {
    return this.context.catalog.distinctTags(this.context.org.getOrgId(), MOST_LISTED);
  }

  replace(name: string, tags: readonly Tag[]): Promise<void> {
    return this.change(name, () =>
      tags.filter((tag, index) => tags.findIndex((other) => isSame(tag, other)) === index),
    );
  }

  remove(name: string, tags: readonly Tag[]): Promise<void> {
    return this.change(name, (present) => present.filter((tag) => !tags.some((other) => isSame(tag, other))));
  }

  private async change(name: string, change: (tags: Tag[]) => Tag[]): Promise<void> {
    if (!(await this.context.catalog.changeTags(keyFor(this.context, name), change))) throw noSuchSchedule(name);
  }
}
