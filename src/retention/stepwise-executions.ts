/**
 * Removes families from a server that has no transactions. The members are noted first, each is read again just before
 * its own delete, and the notes then become audit entries. Notes that a fault leaves behind are taken up later.
 */

import { pacedBatchesOf } from '../common/batches.js';
import { type Clock, MINUTE } from '../common/clock.js';
import { Unavailable } from '../common/errors.js';
import type { Copy } from './archive/copies.js';
import { idsOf, isUnchanged } from './families.js';
import type {
  Attribution,
  ExecutionDAOFacade,
  FamilyReading,
  IndexEntries,
  LeftInIndex,
  Member,
  Outcome,
  RemoteWorkflows,
  Removal,
} from './history.js';
import { LaterRunCheck } from './later-run-check.js';
import { changedObstacle, failedObstacle, type Obstacle } from './obstacles.js';
import {
  REQUESTS_AT_ONCE,
  readRemoteCopy,
  readRemoteFamilies,
  readRemoteMembers,
  readWorkflow,
} from './remote-families.js';
import type { Note, NoteStore } from './stores.js';

/** For this long after its last sign of life, a removal keeps holds off its members. */
const BUSY_FOR = 2 * MINUTE;

/** An outage ends the whole call, but only after what went before it has been told. */
type Attempt = Outcome & { outage?: Unavailable };

const failure = (error: unknown): Pick<Attempt, 'obstacle' | 'outage'> => ({
  obstacle: failedObstacle(error),
  outage: error instanceof Unavailable ? error : undefined,
});

function* outcomesOf(attempts: readonly Attempt[]): Iterable<Outcome> {
  for (const { members, deleted, obstacle } of attempts) yield { members, deleted, obstacle };
  for (const { outage } of attempts) if (outage) throw outage;
}

export class StepwiseExecutions implements ExecutionDAOFacade {
  constructor(
    private readonly remote: RemoteWorkflows,
    private readonly notes: NoteStore,
    private readonly clock: Clock,
  ) {}

  readFamilies(workflowIds: readonly string[]): Promise<FamilyReading> {
    return readRemoteFamilies(this.remote, workflowIds);
  }

  readMembers(workflowIds: readonly string[]): Promise<Member[]> {
    return readRemoteMembers(this.remote, workflowIds);
  }

  async leftInIndex(): Promise<LeftInIndex | undefined> {
    return this.remote.indexQueue?.takeLeftovers();
  }

  async *readCopies(workflowIds: readonly string[]): AsyncIterable<Copy> {
    const read = (workflowId: string): Promise<Copy> =>
      readRemoteCopy(this.remote, workflowId).then(
        (workflow) => ({ workflowId, workflow }),
        (error: unknown) => ({ workflowId, error }),
      );
    for await (const ids of pacedBatchesOf(workflowIds, { rows: REQUESTS_AT_ONCE }))
      yield* await Promise.all(ids.map(read));
  }

  async *removeWorkflow(
    removals: readonly Removal[],
    attribution: Attribution,
    signal?: AbortSignal,
  ): AsyncIterable<Outcome> {
    const laterRuns = this.newCheck();
    for await (const slice of pacedBatchesOf(removals, { rows: REQUESTS_AT_ONCE })) {
      if (signal?.aborted) return;
      yield* outcomesOf(await Promise.all(slice.map((removal) => this.attempt(removal, attribution, laterRuns))));
    }
  }

  async *finishInterrupted(by: Attribution['by'], signal: AbortSignal): AsyncIterable<Outcome> {
    // The cleaner's notes are idle whatever they say, since the pass that asks holds the lock.
    const idleAt = by === 'cleaner' ? Number.MAX_SAFE_INTEGER : this.clock.now();
    for (const rootId of await this.notes.interrupted(by, idleAt)) {
      if (signal.aborted) return;
      yield* outcomesOf(await this.resume(await this.notes.notesOf(rootId)));
    }
  }

  private newCheck(): LaterRunCheck {
    return new LaterRunCheck((ids) => this.readMembers(ids));
  }

  private async attempt(removal: Removal, attribution: Attribution, laterRuns = this.newCheck()): Promise<Attempt> {
    const { members } = removal;
    const deleted: Member[] = [];
    const ending = await this.deleteMembers(removal, attribution, laterRuns, deleted).then(
      (obstacle) => ({ obstacle }),
      failure,
    );
    const rest = idsOf(members.slice(0, members.length - deleted.length));
    // A delete that failed may have arrived all the same, so its note stays until we know.
    await this.notes.settle(idsOf(deleted), rest, ending.obstacle?.reason === 'failed' ? 'left' : 'dropped');
    return { members, deleted, ...ending };
  }

  /** Adds to `deleted` as it goes, last member first. */
  private async deleteMembers(
    removal: Removal,
    attribution: Attribution,
    laterRuns: LaterRunCheck,
    deleted: Member[],
  ): Promise<Obstacle | undefined> {
    // All but the first to go are also read beforehand, so that a retried parent does not lose its children.
    for (const member of removal.members.slice(0, -1).toReversed()) {
      if (!(await this.entriesIfUnchanged(member))) return changedObstacle(member.workflowId);
    }
    let busyUntil = 0;
    let obstacle: Obstacle | undefined;
    const deleteOne = async (member: Member): Promise<IndexEntries | undefined> => {
      // Once a member has gone, the rest of its family follows.
      if (deleted.length === 0) obstacle = await laterRuns.obstacleTo(removal);
      if (!obstacle && this.clock.now() > busyUntil - BUSY_FOR / 2) {
        busyUntil = this.clock.now() + BUSY_FOR;
        obstacle = await this.notes.begin(removal, attribution, busyUntil);
      }
      if (obstacle) return undefined;
      const entries = await this.entriesIfUnchanged(member);
      if (entries) {
        await this.remote.deleteWorkflow(member.workflowId);
        deleted.push(member);
      } else obstacle = changedObstacle(member.workflowId);
      return entries;
    };
    const { indexQueue } = this.remote;
    for (const member of removal.members.toReversed()) {
      await (indexQueue ? indexQueue.paced(member.taskCount ?? 0, () => deleteOne(member)) : deleteOne(member));
      if (obstacle) break;
    }
    return obstacle;
  }

  private async entriesIfUnchanged(member: Member): Promise<IndexEntries | undefined> {
    const current = await readWorkflow(this.remote, member.workflowId);
    return isUnchanged(member, current?.member) ? current?.entries : undefined;
  }

  /** A family that has lost no member yet is let go, to be judged afresh. */
  private async resume(notes: readonly Note[]): Promise<Attempt[]> {
    const gone: Member[] = [];
    const left: Note[] = [];
    try {
      for (const note of notes) {
        if (await this.remote.getWorkflow(note.member.workflowId)) left.push(note);
        else gone.push(note.member);
      }
    } catch (error) {
      return [{ members: notes.map(({ member }) => member), deleted: [], ...failure(error) }];
    }
    const [top, ...below] = left;
    const leftIds = left.map(({ member }) => member.workflowId);
    const isBroken = top !== undefined && left.length < top.size;
    await this.notes.settle(idsOf(gone), leftIds, isBroken ? 'left' : 'dropped');
    const audited = gone.length > 0 ? [{ members: gone, deleted: gone }] : [];
    if (!isBroken) return audited;
    const removal: Removal = {
      members: [top.member, ...below.map(({ member }) => member)],
      family: left.map(({ member }) => member),
      rules: top.rule === undefined ? undefined : left.map(({ rule = '' }) => rule),
    };
    return [...audited, await this.attempt(removal, top.attribution)];
  }
}
