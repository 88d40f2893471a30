/** Archive files in a folder. A file gets its final name only when it is whole and on disk. */

import { randomUUID } from 'node:crypto';
import { type FileHandle, mkdir, open, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { codeOf } from '../../common/errors.js';
import type { ObjectStore } from './object-store.js';

async function using(handle: FileHandle, work: (handle: FileHandle) => Promise<void>): Promise<void> {
  await work(handle).finally(() => handle.close());
}

/** Makes a new name in the folder durable. Windows cannot sync a folder, so there it is left to the file system. */
async function syncFolder(folder: string): Promise<void> {
  if (process.platform !== 'win32') await using(await open(folder, 'r'), (handle) => handle.sync());
}

async function makeFolder(folder: string): Promise<void> {
  const topmostMade = await mkdir(folder, { recursive: true, mode: 0o750 });
  if (topmostMade === undefined) return;
  for (let made = folder; made.length >= topmostMade.length; made = dirname(made)) await syncFolder(dirname(made));
}

export async function readLocalFile(path: string): Promise<Readable | undefined> {
  if (!isAbsolute(path)) return undefined;
  try {
    return (await open(path, 'r')).createReadStream();
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

export class FolderStore implements ObjectStore {
  readonly root: string;
  readonly read = readLocalFile;

  constructor(directory: string) {
    this.root = resolve(directory);
  }

  locationOf(name: string): string {
    return join(this.root, name);
  }

  async check(): Promise<void> {
    const probe = this.locationOf(`${randomUUID()}.partial`);
    await makeFolder(this.root);
    await writeFile(probe, 'check', { flag: 'wx' }).finally(() => rm(probe, { force: true }));
  }

  async write(path: string, content: Readable): Promise<void> {
    const partial = `${path}.partial`;
    try {
      await makeFolder(dirname(path));
      // Windows syncs only a handle that is open for writing.
      await using(await open(partial, 'wx', 0o640), (file) => writeFile(file, content).then(() => file.sync()));
      await rename(partial, path);
      await syncFolder(dirname(path));
    } catch (error) {
      await rm(partial, { force: true }).catch(() => {});
      throw error;
    }
  }
}
