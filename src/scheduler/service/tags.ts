/** Tags of schedules. A plain save leaves them alone. A change of tags makes a new revision of the schedule. */

import { NOBODY } from '../../common/caller.js';
import type { Writer } from '../../common/revisions.js';
import type { Tag } from '../../wire/schedule.js';
import { type Context, noSuchSchedule } from './context.js';
import { throwFirst } from './edit-batch.js';
import type { Editing } from './editing.js';

const MOST_LISTED = 1000;

const isSame = (a: Tag, b: Tag): boolean => a.key === b.key && a.value === b.value;

export class TagService {
  constructor(
    private readonly context: Context,
    private readonly editing: Editing,
  ) {}

  async of(name: string): Promise<Tag[]> {
    const { catalog, org } = this.context;
    if (!(await catalog.sizes(org.getOrgId(), [name], 'whole')).has(name)) throw noSuchSchedule(name);
    return (await catalog.tagsOf(org.getOrgId(), [name])).get(name) ?? [];
  }

  inUse(): Promise<Tag[]> {
    return this.context.catalog.distinctTags(this.context.org.getOrgId(), MOST_LISTED);
  }

  replace(name: string, tags: readonly Tag[], writer: Writer = NOBODY): Promise<void> {
    return this.change(name, writer, () => [...tags]);
  }

  remove(name: string, tags: readonly Tag[], writer: Writer = NOBODY): Promise<void> {
    return this.change(name, writer, (present) => present.filter((tag) => !tags.some((other) => isSame(tag, other))));
  }

  private async change(name: string, writer: Writer, retag: (tags: Tag[]) => Tag[]): Promise<void> {
    const { refusals } = await this.editing.edit({
      orgId: this.context.org.getOrgId(),
      names: [name],
      changesReferences: false,
      change: (batch) => batch.retag(name, writer, retag),
    });
    throwFirst(refusals);
  }
}
