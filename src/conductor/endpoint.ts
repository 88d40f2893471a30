/** Where the attached server is, and how connections to it are made. */

import { randomUUID, X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { Pool } from 'undici';
import { SECOND } from '../common/clock.js';
import { messageOf, StartupError } from '../common/errors.js';

export interface EndpointOptions {
  url: string;
  caFile: string | undefined;
  connectTimeout: number;
}

/** Shorter than any usual server's, because a start written to a socket that the other side is closing is unconfirmed. */
const KEEP_ALIVE = 4 * SECOND;

function readAuthority(file: string): string {
  try {
    const pem = readFileSync(file, 'utf8').replace(/^\uFEFF/, '');
    new X509Certificate(pem);
    return pem;
  } catch (error) {
    throw new StartupError(
      `downbeat.conductor.ca-file: no PEM certificate can be read from ${file}: ${messageOf(error)}`,
    );
  }
}

export class Endpoint {
  /** Without a trailing slash. A URL with no path means `/api`. */
  readonly basePath: string;
  /** Marks this process's requests, so that one which comes back to it is known for a loop. */
  readonly via = `1.1 downbeat-${randomUUID()}`;
  private readonly origin: string;
  private readonly connect: { timeout: number; ca?: string };
  private readonly pools: Pool[] = [];

  constructor({ url, caFile, connectTimeout }: EndpointOptions) {
    const { origin, pathname } = new URL(url);
    this.origin = origin;
    this.basePath = pathname.replace(/\/+$/, '') || '/api';
    this.connect = { timeout: connectTimeout, ...(caFile ? { ca: readAuthority(caFile) } : {}) };
  }

  /** Kept-alive connections for one kind of work, which no other kind can use up. */
  openPool(connections: number): Pool {
    const pool = new Pool(this.origin, {
      connections,
      connect: this.connect,
      keepAliveTimeout: KEEP_ALIVE,
      keepAliveMaxTimeout: KEEP_ALIVE,
      headersTimeout: 0,
      bodyTimeout: 0,
    });
    this.pools.push(pool);
    return pool;
  }

  /** Ends whatever is still under way. */
  async close(): Promise<void> {
    await Promise.all(this.pools.map((pool) => pool.destroy()));
  }
}
