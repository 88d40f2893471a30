/** Delivers notices to this node's listeners. Those of a transaction wait for its commit. */

import { EventEmitter } from 'node:events';
import type { Log } from '../common/log.js';
import type { Database, Sql } from './database.js';

export type Notice = [topic: string, payload: string];

/** A topic that begins with this is not passed on to other nodes. */
export const LOCAL_TOPIC = 'local:';

export class Topics {
  private readonly listeners = new EventEmitter().setMaxListeners(0);

  /** `forward` passes a notice of this node's on to the others. */
  constructor(
    private readonly log: Log,
    private readonly forward?: (notice: Notice) => void,
  ) {}

  readonly listen: Database['listen'] = (topic, listener) => {
    this.listeners.on(topic, listener);
    return () => this.listeners.off(topic, listener);
  };

  readonly notify: Sql['notify'] = async (topic, payload = '') => {
    this.deliver([topic, payload]);
    if (!topic.startsWith(LOCAL_TOPIC)) this.forward?.([topic, payload]);
  };

  /** A listener's fault must not make a committed transaction look failed. */
  deliver([topic, payload]: Notice): void {
    try {
      this.listeners.emit(topic, payload);
    } catch (error) {
      this.log.error({ err: error, topic }, 'A listener failed');
    }
  }

  async afterCommit<Result>(transaction: (notify: Sql['notify']) => Promise<Result>): Promise<Result> {
    const notices: Notice[] = [];
    const result = await transaction(async (topic, payload = '') => void notices.push([topic, payload]));
    for (const notice of notices) void this.notify(...notice);
    return result;
  }
}
