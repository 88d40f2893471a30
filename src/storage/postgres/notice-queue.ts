/** Notices on their way to other nodes. Equal ones merge while they wait, and what does not fit is dropped. */

import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Notice } from '../topics.js';

/** PostgreSQL refuses a payload of 8,000 bytes. */
const LONGEST_MESSAGE = 7999;
const MOST_WAITING = 10_000;

const message = z.tuple([z.string(), z.string(), z.string()]);

export class NoticeQueue {
  private readonly node = randomUUID();
  private readonly waiting = new Set<string>();

  add(notice: Notice): void {
    const text = JSON.stringify([this.node, ...notice]);
    if (this.waiting.size < MOST_WAITING && Buffer.byteLength(text) <= LONGEST_MESSAGE) this.waiting.add(text);
  }

  take(): string[] {
    const messages = [...this.waiting];
    this.waiting.clear();
    return messages;
  }

  /** Undefined for this node's own, which it has delivered already, and for what no node sent. */
  noticeIn(text: string): Notice | undefined {
    try {
      const [node, ...notice] = message.parse(JSON.parse(text));
      return node === this.node ? undefined : notice;
    } catch {
      return undefined;
    }
  }
}
