/**
 * The node's one connection outside the pool, so that a full pool cannot starve it. Its heartbeat reads the clock,
 * notices an outage and frees frozen nodes' locks. Between beats it carries notices to and from the other nodes:
 * sent here rather than in their transactions, because PostgreSQL commits those that NOTIFY one at a time.
 */

import type pg from 'pg';
import { SECOND, systemClock } from '../../common/clock.js';
import { messageOf } from '../../common/errors.js';
import type { HealthReport } from '../../common/health.js';
import { Loop } from '../../common/lifecycle.js';
import type { Log } from '../../common/log.js';
import { DatabaseFault } from '../faults.js';
import type { Notice } from '../topics.js';
import { NoReply, type PostgresConnection } from './connection.js';
import { unreachable } from './faults.js';
import { END_FROZEN_SESSIONS } from './frozen-nodes.js';
import { NewerFormat, READ_FORMAT, refuseNewerFormat } from './newer-format.js';
import { NoticeQueue } from './notice-queue.js';
import { ServerClock } from './server-clock.js';
import { openSession, type Session } from './session.js';

const HEARTBEAT = SECOND;
/** Notices of this long gather into one statement. */
const GATHERING = 5;

/** One statement, because an idle node does little else. */
const BEAT = `SELECT (${END_FROZEN_SESSIONS}) AS sessions, (${READ_FORMAT}) AS value,
  current_setting('transaction_read_only') AS mode, extract(epoch FROM clock_timestamp()) * 1000 AS time`;

interface Beat {
  sessions: number;
  value: string;
  mode: string;
  time: number;
}

interface HeartbeatOptions {
  config: pg.ClientConfig;
  timeout: number;
  /** Listen even if the connection seems to go through a pooler. */
  isDirect: boolean;
  log: Log;
  onNotice(notice: Notice): void;
  /** The server has gone quiet without closing anything, so the pool's connections are probably dead too. */
  onNoReply(fault: DatabaseFault): void;
  /** Called after each beat, with a fault if the database has been migrated past this version. */
  onFormat(fault: NewerFormat | undefined): void;
}

export class Heartbeat {
  readonly clock = new ServerClock();
  private readonly unsent = new NoticeQueue();
  private readonly loop: Loop;
  private session: Session | undefined;
  private nextBeat = 0;
  private outage: string | undefined;

  constructor(private readonly options: HeartbeatOptions) {
    this.loop = new Loop({
      name: 'database',
      clock: systemClock,
      log: options.log,
      tick: (stopping) => this.tick(stopping),
    });
  }

  /** The clock is right once this resolves. */
  async start(session: Session): Promise<void> {
    await this.adopt(session);
    await this.beat(session.connection);
    await this.loop.start();
  }

  async stop(): Promise<void> {
    await this.loop.stop();
    const { session } = this;
    this.session = undefined;
    if (session) await this.sendNotices(session).catch(() => {});
    void session?.connection.client.end();
    session?.connection.drop(new DatabaseFault('The database is closed'));
  }

  send(notice: Notice): void {
    this.unsent.add(notice);
    this.loop.wake();
  }

  get isListening(): boolean {
    const { session, outage, options } = this;
    return session !== undefined && outage === undefined && (options.isDirect || !session.isPooled);
  }

  health(): HealthReport {
    return { healthy: this.outage === undefined, message: this.outage };
  }

  private async tick(stopping: AbortSignal): Promise<number> {
    try {
      const session = await this.connected();
      if (this.outage !== undefined || performance.now() >= this.nextBeat) await this.beat(session.connection);
      this.outage = undefined;
      this.options.onFormat(undefined);
      if (await this.sendNotices(session)) await systemClock.sleep(GATHERING, stopping);
      return this.nextBeat - performance.now();
    } catch (error) {
      const fault = unreachable(error);
      this.outage = messageOf(fault);
      this.session?.connection.drop(fault);
      if (fault instanceof NoReply) this.options.onNoReply(fault);
      if (fault instanceof NewerFormat) this.options.onFormat(fault);
      throw fault;
    }
  }

  private async connected(): Promise<Session> {
    if (this.session && !this.session.connection.lost) return this.session;
    return this.adopt(await openSession(this.options.config, this.options.timeout));
  }

  private async adopt(session: Session): Promise<Session> {
    const { connection, channel, isPooled } = session;
    this.session = session;
    connection.client.on('error', () => this.loop.wake());
    connection.client.on('notification', ({ payload = '' }) => {
      const notice = this.unsent.noticeIn(payload);
      if (notice) this.options.onNotice(notice);
    });
    if (this.options.isDirect || !isPooled) await connection.run(`LISTEN ${channel}`);
    return session;
  }

  private async beat(connection: PostgresConnection): Promise<void> {
    await this.clock.synchronise(async () => {
      const result = await connection.run<Beat>(BEAT);
      const [beat] = result.rows;
      if (beat?.mode !== 'off') throw new DatabaseFault('PostgreSQL is read-only. Is it a standby?');
      refuseNewerFormat(result);
      if (beat.sessions > 0)
        this.options.log.warn({ sessions: beat.sessions }, 'Ended the database sessions of a frozen node');
      return beat.time;
    });
    this.nextBeat = performance.now() + HEARTBEAT;
  }

  private async sendNotices({ connection, channel }: Session): Promise<boolean> {
    const messages = this.unsent.take();
    if (messages.length === 0) return false;
    await connection.run('SELECT count(pg_notify($1, message)) FROM unnest($2::text[]) AS message', [
      channel,
      messages,
    ]);
    return true;
  }
}
