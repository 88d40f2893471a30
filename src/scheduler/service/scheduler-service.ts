/** Saving, reading, pausing, resuming and deleting schedules. */

import { InvalidInput, Refusal } from '../../common/errors.js';
import { isJsonObject } from '../../common/json.js';
import { collectPage } from '../../common/lists.js';
import { parseInput } from '../../wire/fields.js';
import type { BulkReply, Page } from '../../wire/replies.js';
import { type Schedule, type ScheduleInput, scheduleInput } from '../../wire/schedule.js';
import type { ScheduleSearch } from '../catalog.js';
import type { Pause } from '../plan/edits.js';
import { type Context, keyFor, noSuchSchedule } from './context.js';
import { EditBatch, type Refusals } from './edit-batch.js';
import { present } from './present.js';
import { ScheduleLists } from './schedule-lists.js';

export class SchedulerService {
  constructor(private readonly context: Context) {}

  async getSchedule(name: string): Promise<Schedule> {
    const { dao, org } = this.context;
    const found = await dao.findScheduleByName(org.getOrgId(), name);
    const [schedule] = await present(this.context, found ? [found] : []);
    if (!schedule) throw noSuchSchedule(name);
    return schedule;
  }

  async getAllSchedules(workflowName?: string): Promise<Schedule[]> {
    const { dao, org } = this.context;
    const orgId = org.getOrgId();
    return present(
      this.context,
      await (workflowName ? dao.findAllSchedules(orgId, workflowName) : dao.getAllSchedules(orgId)),
    );
  }

  async search(search: ScheduleSearch): Promise<Page<Schedule>> {
    return collectPage(await new ScheduleLists(this.context).page(search));
  }

  /** `request` is checked as the REST route checks its body. `actor` fills `createdBy` and `updatedBy`. */
  async createOrUpdateSchedule(request: unknown, actor = ''): Promise<Schedule> {
    return this.saveSchedule(parseInput(scheduleInput, request), actor);
  }

  async saveSchedule(input: ScheduleInput, actor = ''): Promise<Schedule> {
    const { refusals, saved } = await this.save([input], actor);
    const [schedule] = await present(this.context, saved);
    if (!schedule) throw refusals.get(input.name);
    return schedule;
  }

  /** Those that are refused do not keep the others from being saved. */
  async saveAll(requests: readonly unknown[], actor = ''): Promise<BulkReply> {
    const inputs = new Map<string, ScheduleInput>();
    const refusals: Refusals = new Map();
    const names = requests.map((request, index) => {
      const name = isJsonObject(request) && typeof request.name === 'string' ? request.name : `#${index}`;
      try {
        if (inputs.delete(name) || refusals.has(name)) throw InvalidInput.at('name', 'is given more than once');
        inputs.set(name, parseInput(scheduleInput, request));
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        refusals.set(name, error);
      }
      return name;
    });
    const saving = await this.save([...inputs.values()], actor);
    return bulkReplyOf(names, new Map([...refusals, ...saving.refusals]));
  }

  async deleteSchedule(name: string): Promise<void> {
    throwFirst(await this.delete([name]));
  }

  async deleteAll(names: readonly string[]): Promise<BulkReply> {
    return bulkReplyOf(names, await this.delete(names));
  }

  async pauseSchedule(name: string, pause: Pause = {}, actor = ''): Promise<void> {
    throwFirst(await this.setPause([name], pause, actor));
  }

  async pauseAll(names: readonly string[], pause: Pause = {}, actor = ''): Promise<BulkReply> {
    return bulkReplyOf(names, await this.setPause(names, pause, actor));
  }

  async resumeSchedule(name: string, actor = ''): Promise<void> {
    throwFirst(await this.setPause([name], undefined, actor));
  }

  async resumeAll(names: readonly string[], actor = ''): Promise<BulkReply> {
    return bulkReplyOf(names, await this.setPause(names, undefined, actor));
  }

  private async save(inputs: readonly ScheduleInput[], actor: string): Promise<EditBatch> {
    const names = inputs.map(({ name }) => name);
    return this.edit(names, true, (batch) => batch.save(inputs, actor, this.context.defaultZone));
  }

  private async delete(names: readonly string[]): Promise<Refusals> {
    return (await this.edit(names, true, (batch) => batch.delete(names))).refusals;
  }

  private async setPause(names: readonly string[], pause: Pause | undefined, actor: string): Promise<Refusals> {
    if (pause?.until !== undefined && pause.until <= this.context.clock.now())
      throw InvalidInput.at('until', 'lies in the past');
    return (await this.edit(names, false, async (batch) => batch.setPause(names, pause, actor))).refusals;
  }

  /** A slot that has just come due is started before the answer, so that none appears after it. */
  private async edit(
    names: readonly string[],
    changesReferences: boolean,
    change: (batch: EditBatch) => Promise<void>,
  ): Promise<EditBatch> {
    const { planner, path, queue, org, enabled } = this.context;
    const orgId = org.getOrgId();
    const keys = names.map((name) => keyFor(this.context, name));
    const { result, claimed, invalidated } = await planner.commit({
      purpose: 'edit',
      startsHere: enabled,
      lock: async (tx) => {
        if (changesReferences) await tx.takeEditingTurn(orgId);
        return tx.lock(keys, 'wait');
      },
      decide: async (rows, context, tx) => {
        const batch = new EditBatch(tx, context, rows, orgId);
        await change(batch);
        return { plans: batch.plans, result: batch };
      },
    });
    await Promise.all([path.startAndSettle(claimed), invalidated, queue.announceChange()]);
    return result;
  }
}

function throwFirst(refusals: Refusals): void {
  for (const refusal of refusals.values()) throw refusal;
}

function bulkReplyOf(names: readonly string[], refusals: Refusals): BulkReply {
  return {
    bulkSuccessfulResults: [...new Set(names)].filter((name) => !refusals.has(name)),
    bulkErrorResults: Object.fromEntries([...refusals].map(([name, { message }]) => [name, message])),
  };
}
