/** Saving, reading, pausing, resuming, deleting and rolling back schedules. */

import { callerOf } from '../../common/caller.js';
import { InvalidInput, NotFound, Refusal } from '../../common/errors.js';
import { isJsonObject } from '../../common/json.js';
import { collect, collectPage } from '../../common/lists.js';
import { revisionOf, type Writer } from '../../common/revisions.js';
import { parseInput } from '../../wire/fields.js';
import type { BulkReply, Page } from '../../wire/replies.js';
import { type Schedule, type ScheduleInput, scheduleInput, tags } from '../../wire/schedule.js';
import type { ScheduleSearch } from '../catalog.js';
import type { WorkflowSchedule } from '../model.js';
import { type Context, noSuchSchedule } from './context.js';
import { type EditBatch, type Refusals, throwFirst } from './edit-batch.js';
import type { PauseRequest, ResumeRequest, Save } from './edit-requests.js';
import { bytesOfSave, type Editing } from './editing.js';
import { present } from './present.js';
import { ScheduleLists } from './schedule-lists.js';

/** Just the actor's name, or a writer with an address and conditions. The actor fills `createdBy` and `updatedBy`. */
type Actor = string | Writer;

export interface SaveOptions {
  /** Also saves the request's `tags`, if it has any. */
  withTags?: boolean;
}

const writerOf = (actor: Actor): Writer => callerOf(actor);

export class SchedulerService {
  constructor(
    private readonly context: Context,
    private readonly editing: Editing,
  ) {}

  /** With its `revision`. */
  async getSchedule(name: string): Promise<Schedule> {
    const { dao, org } = this.context;
    const found = await dao.findScheduleByName(org.getOrgId(), name);
    if (!found) throw noSuchSchedule(name);
    return this.withRevision(found);
  }

  async getAllSchedules(workflowName?: string): Promise<Schedule[]> {
    return collect(new ScheduleLists(this.context).all({ nameParts: [], workflowName: workflowName || undefined }));
  }

  async search(search: ScheduleSearch): Promise<Page<Schedule>> {
    return collectPage(await new ScheduleLists(this.context).page(search));
  }

  /** `request` is checked as the REST route checks its body. */
  async createOrUpdateSchedule(request: unknown, actor: Actor = '', options: SaveOptions = {}): Promise<Schedule> {
    return this.saveSchedule(parseInput(scheduleInput, request), actor, options);
  }

  /** Returns it with its `revision`. */
  async saveSchedule(input: ScheduleInput, actor: Actor = '', options: SaveOptions = {}): Promise<Schedule> {
    return this.withRevision(await this.editing.saveOne(this.context.org.getOrgId(), saveOf(input, actor, options)));
  }

  /** Those that are refused do not keep the others from being saved. */
  async saveAll(requests: readonly unknown[], actor: Actor = '', options: SaveOptions = {}): Promise<BulkReply> {
    const saves = new Map<string, Save>();
    const refusals: Refusals = new Map();
    const names = requests.map((request, index) => {
      const name = isJsonObject(request) && typeof request.name === 'string' ? request.name : `#${index}`;
      try {
        if (saves.delete(name) || refusals.has(name)) throw InvalidInput.at('name', 'is given more than once');
        saves.set(name, saveOf(parseInput(scheduleInput, request), actor, options));
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        refusals.set(name, error);
      }
      return name;
    });
    const saving = await this.editing.edit({
      orgId: this.context.org.getOrgId(),
      names: [...saves.keys()],
      changesReferences: true,
      addedBytes: new Map([...saves].map(([name, save]) => [name, bytesOfSave(save)])),
      change: (batch, some) => batch.save(some.flatMap((name) => saves.get(name) ?? [])),
    });
    return bulkReplyOf(names, new Map([...refusals, ...saving.refusals]));
  }

  /** Saves the settings and tags of an earlier revision as a new one. A schedule that exists keeps its pause and owner. */
  async rollBack(name: string, revision: number, actor: Actor = ''): Promise<Schedule> {
    const { catalog, org } = this.context;
    const earlier = await catalog.scheduleAtRevision(org.getOrgId(), name, revision);
    if (!isJsonObject(earlier) || earlier.unreadable !== undefined) {
      const advice = 'To undo a deletion, restore the revision before it';
      throw new NotFound(`The change log has no revision ${revision} of schedule '${name}' to restore. ${advice}`);
    }
    const save = saveOf(parseInput(scheduleInput, { policy: {}, ...earlier }), actor, { withTags: true });
    const managedBy = typeof earlier.managedBy === 'string' ? earlier.managedBy : undefined;
    const restores = { managedBy, pausedByOwner: earlier.pausedByOwner === true || undefined };
    return this.withRevision(await this.editing.saveOne(org.getOrgId(), { ...save, restores }));
  }

  async deleteSchedule(name: string, actor: Actor = ''): Promise<void> {
    throwFirst(await this.delete([name], actor));
  }

  async deleteAll(names: readonly string[], actor: Actor = ''): Promise<BulkReply> {
    return bulkReplyOf(names, await this.delete(names, actor));
  }

  async pauseSchedule(name: string, pause: PauseRequest = {}, actor: Actor = ''): Promise<void> {
    throwFirst(await this.pause([name], pause, actor));
  }

  async pauseAll(names: readonly string[], pause: PauseRequest = {}, actor: Actor = ''): Promise<BulkReply> {
    return bulkReplyOf(names, await this.pause(names, pause, actor));
  }

  async resumeSchedule(name: string, actor: Actor = ''): Promise<void> {
    throwFirst(await this.editEach([name], (batch) => batch.resume(name, {}, writerOf(actor))));
  }

  async resumeAll(names: readonly string[], actor: Actor = '', request: ResumeRequest = {}): Promise<BulkReply> {
    return bulkReplyOf(
      names,
      await this.editEach(names, (batch, name) => batch.resume(name, request, writerOf(actor))),
    );
  }

  async disown(name: string, writer: Writer): Promise<void> {
    throwFirst(await this.editEach([name], (batch) => batch.disown(name, writer)));
  }

  /** Sets `policy.jitterMaxMs`, and leaves the rest of each schedule as it is. */
  async setJitter(names: readonly string[], jitterMaxMs: number, actor: Actor = ''): Promise<BulkReply> {
    return bulkReplyOf(
      names,
      await this.editEach(names, (batch, name) => batch.setJitter(name, jitterMaxMs, writerOf(actor))),
    );
  }

  private async delete(names: readonly string[], actor: Actor): Promise<Refusals> {
    const { refusals } = await this.editing.edit({
      orgId: this.context.org.getOrgId(),
      names,
      changesReferences: true,
      change: (batch, some) => batch.delete(some, writerOf(actor)),
    });
    return refusals;
  }

  private async pause(names: readonly string[], pause: PauseRequest, actor: Actor): Promise<Refusals> {
    if (pause.until !== undefined && pause.until <= this.context.clock.now())
      throw InvalidInput.at('until', 'lies in the past');
    return this.editEach(names, (batch, name) => batch.pause(name, pause, writerOf(actor)));
  }

  private async editEach(
    names: readonly string[],
    change: (batch: EditBatch, name: string) => void,
  ): Promise<Refusals> {
    const { refusals } = await this.editing.edit({
      orgId: this.context.org.getOrgId(),
      names,
      changesReferences: false,
      change(batch, some) {
        for (const name of some) change(batch, name);
      },
    });
    return refusals;
  }

  private async withRevision(stored: WorkflowSchedule): Promise<Schedule> {
    const [schedule] = await present(this.context, [stored]);
    if (!schedule) throw noSuchSchedule(stored.name);
    return { ...schedule, revision: revisionOf(stored) };
  }
}

/** A save for an owner is the whole truth: it also clears a policy and tags that it leaves out. */
function saveOf(input: ScheduleInput, actor: Actor, { withTags }: SaveOptions): Save {
  const writer = writerOf(actor);
  if (writer.owner === undefined && !(withTags && input.tags !== undefined)) return { input, writer };
  const policy = writer.owner === undefined ? input.policy : (input.policy ?? {});
  return { input: { ...input, policy }, writer, tags: parseInput(tags, input.tags ?? [], 'tags') };
}

function bulkReplyOf(names: readonly string[], refusals: Refusals): BulkReply {
  return {
    bulkSuccessfulResults: [...new Set(names)].filter((name) => !refusals.has(name)),
    bulkErrorResults: Object.fromEntries([...refusals].map(([name, { message }]) => [name, message])),
  };
}
