/**
 * A lock in ZooKeeper. Each contender makes an ephemeral, numbered node that holds the end of its lease, and the lowest
 * number wins. A node goes with its session, or is removed by a contender who finds its lease over. Numbers are never
 * used again, so an old holder cannot touch a newer one's node.
 */

import type { Clock } from '../common/clock.js';
import type { Lease, Lock } from './lock.js';
import { type ZooKeeperOptions, ZooKeeperSession } from './zookeeper-session.js';

export class ZooKeeperLock implements Lock {
  private readonly sessions = new Set<ZooKeeperSession>();

  constructor(
    private readonly options: ZooKeeperOptions,
    private readonly clock: Clock,
  ) {}

  /** Each term has a session of its own, so that ending the session clears up whatever a lost reply left. */
  async acquireLock(name: string, leaseTime: number): Promise<Lease | undefined> {
    const session = new ZooKeeperSession(this.options);
    this.sessions.add(session);
    let lease: Lease | undefined;
    try {
      const folder = `/downbeat/locks/${encodeURIComponent(name)}`;
      const until = this.clock.now() + leaseTime;
      const node = await session.createNumbered(folder, String(until));
      if (await this.isFirst(session, folder, node)) lease = this.leaseOn(session, node, until, leaseTime);
      return lease;
    } finally {
      if (!lease) await this.end(session);
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.sessions].map((session) => this.end(session)));
  }

  private async isFirst(session: ZooKeeperSession, folder: string, own: string): Promise<boolean> {
    for (const node of await session.children(folder)) {
      const earlier = node < own ? await session.read(node) : undefined;
      if (!earlier) continue;
      if (Number(earlier.text) > this.clock.now() || !(await session.removeAt(node, earlier.version))) return false;
    }
    return true;
  }

  private leaseOn(session: ZooKeeperSession, node: string, firstUntil: number, leaseTime: number): Lease {
    let until = firstUntil;
    return {
      renew: async () => {
        const now = this.clock.now();
        if (until <= now || !this.sessions.has(session)) return false;
        if (!(await session.write(node, String(now + leaseTime)))) return false;
        until = now + leaseTime;
        return true;
      },
      release: () => this.end(session),
    };
  }

  private async end(session: ZooKeeperSession): Promise<void> {
    if (this.sessions.delete(session)) await session.close();
  }
}
