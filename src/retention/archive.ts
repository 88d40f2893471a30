/** Gzipped JSON Lines files, in a folder for each day. A file has its final name only when it is whole and on disk. */

import { randomUUID } from 'node:crypto';
import { mkdir, open, rename, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import type { Clock } from '../common/clock.js';
import { messageOf, Unavailable } from '../common/errors.js';
import { type JsonObject, stringifyJson } from '../common/json.js';

/** Windows syncs only what is open for writing, and no folders. */
async function sync(path: string, kind: 'file' | 'folder' = 'folder'): Promise<void> {
  if (kind === 'folder' && process.platform === 'win32') return;
  const handle = await open(path, kind === 'file' ? 'r+' : 'r');
  await handle.sync().finally(() => handle.close());
}

/** A new folder is durable only when the folder above it has been synced. */
async function makeFolder(folder: string): Promise<void> {
  const topmostMade = await mkdir(folder, { recursive: true, mode: 0o750 });
  if (topmostMade === undefined) return;
  for (let made = folder; made.length >= topmostMade.length; made = dirname(made)) await sync(dirname(made));
}

export class Archive {
  private readonly directory: string;

  constructor(
    directory: string,
    private readonly clock: Clock,
  ) {
    this.directory = resolve(directory);
  }

  /** Answers with the path of a new file. A fault of the disk is `Unavailable`, and leaves no file. */
  async write(workflows: AsyncIterable<JsonObject>): Promise<string> {
    const stamp = new Date(this.clock.now()).toISOString();
    const folder = join(this.directory, stamp.slice(0, 10));
    const path = join(folder, `${stamp.replace(/[-:.]/g, '')}-${randomUUID().slice(0, 8)}.jsonl.gz`);
    const partial = `${path}.partial`;
    try {
      await makeFolder(folder);
      const file = await open(partial, 'wx', 0o640);
      await pipeline(linesOf(workflows), createGzip(), file.createWriteStream());
      await sync(partial, 'file');
      await rename(partial, path);
      await sync(folder);
      return path;
    } catch (error) {
      await rm(partial, { force: true }).catch(() => {});
      if (error instanceof Unavailable) throw error;
      throw new Unavailable(
        `The archive in ${this.directory} cannot be written, and nothing is deleted without its copy: ${messageOf(error)}`,
      );
    }
  }
}

async function* linesOf(workflows: AsyncIterable<JsonObject>): AsyncIterable<string> {
  for await (const workflow of workflows) yield `${stringifyJson(workflow)}\n`;
}
