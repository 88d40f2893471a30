/**
 * Runs reads on worker threads, each with a read-only connection, so that a slow query cannot delay a slot. Threads
 * start on demand and end when idle. The binding cannot interrupt a statement, so one that has begun runs to its end.
 */

import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { CompiledQuery, QueryResult } from 'kysely';
import { MINUTE } from '../../common/clock.js';
import { DatabaseFault } from '../faults.js';
import { rowsOf, type Table } from './binding.js';
import { explainSqlite } from './faults.js';

export const READER_THREADS = 3;
const IDLE_FOR = MINUTE;

type Reply = Table | { error: Error; code: unknown };

export class ReaderThreads {
  /** Each thread, and a promise of its exit. */
  private readonly threads = new Map<Worker, Promise<unknown>>();
  private readonly idle = new Map<Worker, NodeJS.Timeout>();
  private isClosed = false;

  constructor(private readonly path: string) {}

  /** Starts a thread when none is idle, so the caller limits how many statements run at once. */
  async run<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
    if (this.isClosed) throw new DatabaseFault('The database is closed');
    const thread = [...this.idle.keys()].at(-1) ?? this.startThread();
    this.take(thread);
    let reply: Reply;
    try {
      thread.postMessage({ sql, parameters });
      [reply] = await once(thread, 'message');
    } finally {
      if (this.threads.has(thread) && !this.isClosed) this.release(thread);
    }
    if ('error' in reply) throw explainSqlite(Object.assign(reply.error, { code: reply.code }));
    return { rows: rowsOf(reply) as Row[] };
  }

  /** Waits for running statements. The writer must close last, because only it can remove the write-ahead log. */
  async close(): Promise<void> {
    this.isClosed = true;
    for (const thread of this.threads.keys()) this.end(thread);
    await Promise.all(this.threads.values());
  }

  private startThread(): Worker {
    const thread = new Worker(new URL('./reader-thread.js', import.meta.url), { workerData: this.path, execArgv: [] });
    const forget = (): void => {
      this.take(thread);
      this.threads.delete(thread);
    };
    this.threads.set(thread, new Promise((resolve) => thread.once('exit', resolve)));
    return thread.on('error', forget).on('exit', forget);
  }

  private take(thread: Worker): void {
    clearTimeout(this.idle.get(thread));
    this.idle.delete(thread);
    thread.ref();
  }

  private release(thread: Worker): void {
    this.idle.set(thread, setTimeout(() => this.end(thread), IDLE_FOR).unref());
    thread.unref();
  }

  private end(thread: Worker): void {
    this.take(thread);
    thread.postMessage('close');
  }
}
