/** The keys that may log in. A secret that is kept in a file is read again while the server runs. */

import { createHash, scrypt, timingSafeEqual } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { SECOND } from '../../common/clock.js';
import { messageOf, StartupError } from '../../common/errors.js';
import type { Log } from '../../common/log.js';
import type { Role } from '../../wire/access.js';
import { shareWhilePending } from '../probing.js';

export interface KeyOptions {
  id: string;
  role: Role;
  secret: { text: string } | { file: string };
}

/** A key with one secret. When the secret changes, a new object takes its place. */
export interface Key {
  id: string;
  role: Role;
  digest: Buffer;
  /** Derived from the secret, so tokens hold on every node until the secret changes. */
  signingKey: Uint8Array;
}

const REREAD_AFTER = SECOND;

export const secretOf = async ({ secret }: KeyOptions): Promise<string> =>
  'text' in secret ? secret.text : (await readFile(secret.file, 'utf8')).trim();

const digestOf = (secret: string): Buffer => createHash('sha256').update(secret).digest();
const derive = promisify<string, string, number, Buffer>(scrypt);

/** Key ids come from the names of settings, in which letter case, `-` and `_` make no difference. */
export const comparableId = (id: string): string => id.toLowerCase().replace(/[-_]/g, '');

class KeySource {
  key: Key | undefined;
  problem: string | undefined;
  readAt = 0;

  constructor(readonly options: KeyOptions) {}

  /** A file that is missing or empty disables the key, so removing it revokes the key. */
  readonly read = shareWhilePending(async () => {
    const { id, role } = this.options;
    try {
      const text = await secretOf(this.options);
      if (text === '') throw new Error('it is empty');
      const digest = digestOf(text);
      // The derivation is slow, so that a leaked token is a poor start for guessing the secret.
      if (!this.key?.digest.equals(digest)) {
        this.key = { id, role, digest, signingKey: await derive(text, `downbeat token ${id}`, 32) };
      }
      this.problem = undefined;
    } catch (error) {
      this.key = undefined;
      this.problem = `The secret file of key "${id}" cannot be used: ${messageOf(error)}`;
    }
    this.readAt = performance.now();
  });
}

export class Keys {
  private constructor(
    private readonly sources: ReadonlyMap<string, KeySource>,
    private readonly log: Log,
  ) {}

  static async load(options: readonly KeyOptions[], log: Log): Promise<Keys> {
    const sources = new Map(options.map((key) => [comparableId(key.id), new KeySource(key)]));
    for (const source of sources.values()) {
      await source.read();
      if (source.problem) throw new StartupError(`${source.problem}.`);
    }
    return new Keys(sources, log);
  }

  async find(id: string, maxAge = REREAD_AFTER): Promise<Key | undefined> {
    const source = this.sources.get(comparableId(id));
    if (source && 'file' in source.options.secret && performance.now() - source.readAt >= maxAge) {
      const { key, problem } = source;
      await source.read();
      if (source.problem && !problem) this.log.warn({ keyId: source.options.id }, source.problem);
      if (source.key && source.key !== key) this.log.info({ keyId: source.key.id }, "A key's secret has changed");
    }
    return source?.key;
  }

  /** The key, if this is its secret. */
  async accept({ keyId, keySecret }: { keyId: string; keySecret: string }): Promise<Key | undefined> {
    const key = await this.find(keyId, 0);
    return key && timingSafeEqual(digestOf(keySecret), key.digest) ? key : undefined;
  }
}
