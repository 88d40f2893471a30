/**
 * One transaction of the engine, in SQL. To avoid deadlocks, locks are taken in this order:
 *
 * 1. The root workflows that operations name, in id order.
 * 2. The root workflows of polled tasks, skipping those that are locked.
 * 3. Task limits, then idempotency keys, each in name order.
 *
 * Sub-workflows and tasks are only ever locked or written by the holder of their root.
 */

import { sql } from 'kysely';
import type { LRUCache } from 'lru-cache';
import { firstBatchOf } from '../../common/batches.js';
import { stringifyJson } from '../../common/json.js';
import type { Limits } from '../../engine/decider/limits.js';
import type { Execution } from '../../engine/model/execution.js';
import type { TaskKey } from '../../engine/model/ids.js';
import type { EngineTransaction, LogLine } from '../../engine/store.js';
import type { Sql } from '../database.js';
import { loadTasks, readWithoutTasks } from './read-workflows.js';
import { saveExecutions } from './save-executions.js';
import type { Snapshots } from './snapshots.js';
import { type StatusListener, statusChangesOf } from './status-changes.js';
import { TASK_BYTES, WORKFLOW_BYTES } from './workflow-sizes.js';

const MAX_LOG_LINES = 1000;

/** Executions with fewer tasks are read again in full, in one query. */
const WORTH_PATCHING = 20;

export class SqlEngineTransaction implements EngineTransaction {
  /** They leave the cache while they may be changed, and go back only after the commit. */
  readonly locked: Execution[] = [];

  constructor(
    private readonly tx: Sql,
    private readonly snapshots: Snapshots,
    private readonly cache: LRUCache<string, Execution>,
    private readonly onStatusChanges: StatusListener,
  ) {}

  async head(queue: string, count: number): Promise<TaskKey[]> {
    const first = this.tx.query
      .selectFrom('task')
      .innerJoin('workflow', 'workflow.id', 'task.workflow_id')
      .select(['workflow_id as workflowId', 'seq', TASK_BYTES.as('bytes'), WORKFLOW_BYTES.as('shared')])
      .where('queue', '=', queue)
      .orderBy('queue_rank')
      .limit(count)
      .$if(this.tx.dialect === 'postgres', (select) =>
        select
          .innerJoin('workflow as root', (join) =>
            join.on(sql<boolean>`root.id = coalesce(workflow.root_id, workflow.id)`),
          )
          .forUpdate('root')
          .skipLocked(),
      );
    const counted = new Set<string>();
    const batch = firstBatchOf(await first.execute(), {
      bytesOf: (row) => {
        const shared = counted.has(row.workflowId) ? 0 : row.shared;
        counted.add(row.workflowId);
        return row.bytes + shared;
      },
    });
    return batch.map(({ workflowId, seq }) => ({ workflowId, seq }));
  }

  async lock(ids: readonly string[]): Promise<Execution[]> {
    const heads = await this.lockFamilies(ids);
    const current: Execution[] = [];
    const outdated = new Map<string, Execution | undefined>();
    for (const { id, revision, start_time } of heads) {
      const cached = this.cache.get(id);
      this.cache.delete(id);
      const known =
        cached?.workflow.startTime === start_time && cached.workflow.revision <= revision ? cached : undefined;
      if (known?.workflow.revision === revision) current.push(known);
      else outdated.set(id, known);
    }
    const executions = [...current, ...(await this.refresh(outdated))];
    for (const execution of executions) this.locked.push(execution);
    return executions;
  }

  async existing(ids: readonly string[]): Promise<Set<string>> {
    if (ids.length === 0) return new Set();
    const rows = await this.tx.query.selectFrom('workflow').select('id').where(this.tx.oneOf('id', ids)).execute();
    return new Set(rows.map(({ id }) => id));
  }

  async keyHolders(name: string, keys: readonly string[], among: 'all' | 'unfinished'): Promise<Map<string, string>> {
    await this.tx.serializeOn(`idempotency ${name}`);
    const rows = await this.tx.query
      .selectFrom('workflow')
      .select(({ fn }) => ['idempotency_key', fn.max('id').as('id')])
      .where(this.tx.oneOf('idempotency_key', keys))
      .where('idempotency_key', 'is not', null)
      .where('name', '=', name)
      .$if(among === 'unfinished', (select) => select.where('end_time', 'is', null))
      .groupBy('idempotency_key')
      .execute();
    return new Map(rows.map(({ idempotency_key, id }) => [idempotency_key ?? '', id]));
  }

  async capacityLeft({ name, concurrent, perWindow, window }: Limits, now: number): Promise<number> {
    await this.tx.serializeOn(`limits ${name}`);
    const { running, admitted } = await this.tx.query
      .selectNoFrom(({ selectFrom }) => [
        selectFrom('task')
          .select(({ fn }) => fn.countAll<number>().as('count'))
          .where('counted_as', '=', name)
          .as('running'),
        selectFrom('task_admission')
          .select(({ fn }) => fn.sum<number>('tasks').as('sum'))
          .where('name', '=', name)
          .where('admitted_at', '>', now - window)
          .as('admitted'),
      ])
      .executeTakeFirstOrThrow();
    const left = (limit: number, used: number | null): number =>
      limit > 0 ? limit - (used ?? 0) : Number.POSITIVE_INFINITY;
    return Math.min(left(concurrent, running), left(perWindow, admitted));
  }

  async noteAdmitted({ name, window }: Limits, now: number, tasks: number): Promise<void> {
    await this.tx.query
      .deleteFrom('task_admission')
      .where('name', '=', name)
      .where('admitted_at', '<=', now - window)
      .execute();
    await this.tx.insertMany('task_admission', [{ name, admitted_at: now, tasks }]);
  }

  /** A line is stored as JSON, which keeps NUL and lone surrogates. Only a task's latest lines stay. */
  async addLogs({ workflowId, seq }: TaskKey, lines: readonly LogLine[]): Promise<void> {
    const { query } = this.tx;
    const rows = lines.slice(-MAX_LOG_LINES).map(({ line, createdTime }) => ({
      workflow_id: workflowId,
      seq,
      created_time: createdTime,
      line: stringifyJson(line),
    }));
    await this.tx.insertMany('task_log', rows);
    const ofTask = query
      .selectFrom('task_log')
      .select('id')
      .where('workflow_id', '=', workflowId)
      .where('seq', '=', seq);
    const surplus = ofTask.orderBy('id', 'desc').limit(MAX_LOG_LINES).offset(MAX_LOG_LINES);
    await query.deleteFrom('task_log').where('id', 'in', surplus).execute();
  }

  async save(executions: readonly Execution[]): Promise<void> {
    const changes = statusChangesOf(executions);
    await saveExecutions(this.tx, executions, this.snapshots);
    if (changes.length > 0) await this.onStatusChanges(this.tx, changes);
  }

  /** Locks roots first and in id order. Whoever holds a root can lock the rest of its family without a deadlock. */
  private async lockFamilies(ids: readonly string[]): Promise<{ id: string; revision: number; start_time: number }[]> {
    const { tx } = this;
    const named = tx.query.selectFrom('workflow').where(tx.oneOf('id', ids));
    const heads = tx.query.selectFrom('workflow').select(['id', 'revision', 'start_time']);
    if (tx.dialect === 'sqlite') return heads.where(tx.oneOf('id', ids)).execute();
    const families = heads
      .where('id', 'in', named.select('root_id as id').union(named.select('id')))
      .orderBy((row) => row('root_id', 'is not', null))
      .orderBy('id');
    const wanted = new Set(ids);
    return (await tx.locking(families, 'wait').execute()).filter(({ id }) => wanted.has(id));
  }

  /** When another node has changed a cached execution, reads only the tasks that changed. */
  private async refresh(outdated: ReadonlyMap<string, Execution | undefined>): Promise<Execution[]> {
    const whole: Execution[] = [];
    const patched: Execution[] = [];
    for (const execution of await readWithoutTasks(this.tx, [...outdated.keys()], this.snapshots)) {
      const known = outdated.get(execution.workflow.id);
      const since = known?.workflow.revision ?? 0;
      if (!known || known.tasks.size < WORTH_PATCHING || since < (execution.workflow.reshapedAt ?? 0)) {
        whole.push(execution);
        continue;
      }
      known.workflow = { ...execution.workflow, input: known.workflow.input };
      await loadTasks(this.tx, [known], since);
      patched.push(known);
    }
    await loadTasks(this.tx, whole);
    return [...whole, ...patched];
  }
}
