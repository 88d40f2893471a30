/**
 * Keeps schedules that were read by name in Redis. Firing never reads it, and when Redis fails, reads fall through.
 *
 * A reader that misses leaves a token, and fills the entry only if the token is still there. A write deletes entry and
 * token alike, so a slow reader cannot put back what the write replaced.
 */

import { randomUUID } from 'node:crypto';
import { Redis } from 'ioredis';
import { type Clock, SECOND } from '../../common/clock.js';
import { messageOf } from '../../common/errors.js';
import { parseJson, stringifyJson } from '../../common/json.js';
import type { Log } from '../../common/log.js';
import type { ScheduleKey, WorkflowSchedule, WorkflowScheduleExecution } from '../../scheduler/model.js';
import type { SchedulerDAO } from '../../scheduler/scheduler-dao.js';

const PATIENCE = 250;
const TOKEN_LIFETIME = 10 * SECOND;
const FILL = `if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('SET', KEYS[1], ARGV[2], 'EX', ARGV[3]) end`;

export interface CacheOptions {
  url: string;
  /** Tells apart installations that share a Redis. */
  installation: string;
  seconds: number;
  clock: Clock;
  log: Log;
}

export class SchedulerRedisCacheDAO implements SchedulerDAO {
  private readonly redis: Redis;
  /** Keys whose deletion has not reached Redis yet. They are not read, and their deletion is tried again. */
  private readonly stale = new Set<string>();
  private isDown = false;

  constructor(
    private readonly store: SchedulerDAO,
    private readonly options: CacheOptions,
  ) {
    this.redis = new Redis(options.url, {
      lazyConnect: true,
      enableOfflineQueue: false,
      maxRetriesPerRequest: 0,
      commandTimeout: PATIENCE,
      connectTimeout: 2 * SECOND,
      socketTimeout: 5 * SECOND,
      // After a failover, the connection may still lead to the old primary.
      reconnectOnError: ({ message }) => message.startsWith('READONLY'),
      retryStrategy: (attempt) => Math.min(attempt * 50, SECOND),
    });
    this.redis.on('error', (error) => this.noteFault(error));
    this.redis.on('ready', () => void this.deleteStale());
  }

  async start(): Promise<void> {
    await this.redis.connect().catch((error: unknown) => this.noteFault(error));
  }

  async stop(): Promise<void> {
    await this.deleteStale();
    this.redis.disconnect();
  }

  async findScheduleByName(orgId: string, name: string): Promise<WorkflowSchedule | undefined> {
    const key = this.keyOf({ orgId, scheduleName: name });
    await this.deleteStale();
    const text = this.stale.has(key) ? undefined : await this.attempt(() => this.redis.get(key));
    const cached = text?.startsWith('{') ? (parseJson(text) as WorkflowSchedule) : undefined;
    if (cached && this.staysTrue(cached)) return cached;

    const token = randomUUID();
    const mayFill = text !== undefined && (await this.attempt(() => this.redis.set(key, token, 'PX', TOKEN_LIFETIME)));
    const schedule = await this.store.findScheduleByName(orgId, name);
    if (mayFill && schedule && this.staysTrue(schedule)) {
      await this.attempt(() => this.redis.eval(FILL, 1, key, token, stringifyJson(schedule), this.options.seconds));
    }
    return schedule;
  }

  /** Never rejects. */
  async invalidate(keys: readonly ScheduleKey[]): Promise<void> {
    if (keys.length === 0) return;
    const names = keys.map((key) => this.keyOf(key));
    if ((await this.attempt(() => this.redis.del(names))) !== undefined) return;
    for (const name of names) this.stale.add(name);
  }

  async updateSchedule(schedule: WorkflowSchedule): Promise<void> {
    await this.store.updateSchedule(schedule);
    await this.invalidate([{ orgId: schedule.orgId, scheduleName: schedule.name }]);
  }

  async deleteWorkflowSchedule(orgId: string, name: string): Promise<void> {
    await this.store.deleteWorkflowSchedule(orgId, name);
    await this.invalidate([{ orgId, scheduleName: name }]);
  }

  async setNextRunTimeInEpoch(orgId: string, name: string, epochMillis: number): Promise<void> {
    await this.store.setNextRunTimeInEpoch(orgId, name, epochMillis);
    await this.invalidate([{ orgId, scheduleName: name }]);
  }

  getAllSchedules(orgId: string): Promise<WorkflowSchedule[]> {
    return this.store.getAllSchedules(orgId);
  }

  findAllSchedules(orgId: string, workflowName: string): Promise<WorkflowSchedule[]> {
    return this.store.findAllSchedules(orgId, workflowName);
  }

  getNextRunTimeInEpoch(orgId: string, scheduleName: string): Promise<number> {
    return this.store.getNextRunTimeInEpoch(orgId, scheduleName);
  }

  saveExecutionRecord(execution: WorkflowScheduleExecution): Promise<void> {
    return this.store.saveExecutionRecord(execution);
  }

  readExecutionRecord(orgId: string, executionId: string): Promise<WorkflowScheduleExecution | undefined> {
    return this.store.readExecutionRecord(orgId, executionId);
  }

  removeExecutionRecord(orgId: string, executionId: string): Promise<void> {
    return this.store.removeExecutionRecord(orgId, executionId);
  }

  getPendingExecutionRecordIds(orgId: string): Promise<string[]> {
    return this.store.getPendingExecutionRecordIds(orgId);
  }

  /** Claims do not invalidate: a cursor moves only once it is due, and `maxRuns` can end it sooner. */
  private staysTrue({ nextRunTime, policy, unreadable }: WorkflowSchedule): boolean {
    const isAhead = nextRunTime === undefined || nextRunTime > this.options.clock.now();
    return isAhead && policy?.maxRuns === undefined && unreadable === undefined;
  }

  private keyOf({ orgId, scheduleName }: ScheduleKey): string {
    return `downbeat:${this.options.installation}:schedule:${encodeURIComponent(orgId)}:${scheduleName}`;
  }

  private async deleteStale(): Promise<void> {
    if (this.stale.size === 0 || this.redis.status !== 'ready') return;
    const keys = [...this.stale];
    this.stale.clear();
    if ((await this.attempt(() => this.redis.del(keys))) === undefined) for (const key of keys) this.stale.add(key);
  }

  /** Undefined when Redis fails. */
  private async attempt<Reply>(command: () => Promise<Reply>): Promise<Reply | undefined> {
    try {
      const reply = await command();
      if (this.isDown) this.options.log.info({}, 'The schedule cache answers again');
      this.isDown = false;
      return reply;
    } catch (error) {
      this.noteFault(error);
      return undefined;
    }
  }

  private noteFault(error: unknown): void {
    if (!this.isDown)
      this.options.log.warn({ reason: messageOf(error) }, 'The schedule cache is down; reads fall through');
    this.isDown = true;
  }
}
