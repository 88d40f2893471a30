/** Writes and reads archive files: gzipped JSON Lines with one workflow on each line, in a folder for each day. */

import { createHash, randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { StringDecoder } from 'node:string_decoder';
import { createGunzip, createGzip } from 'node:zlib';
import type { Clock } from '../../common/clock.js';
import { codeOf, messageOf, Unavailable } from '../../common/errors.js';
import { type JsonObject, stringifyJson } from '../../common/json.js';
import { readLocalFile } from './folder-store.js';
import type { ObjectStore } from './object-store.js';

/** Each write to zlib is a trip to the thread pool, which costs more than compressing a small workflow. */
const ZIPPED_AT_ONCE = 2 ** 17;
/** With room for several writes, zlib works while the next workflows are read. */
const GZIP = { writableHighWaterMark: 4 * ZIPPED_AT_ONCE, chunkSize: ZIPPED_AT_ONCE };

export interface ArchiveFile {
  archive: string;
  /** Of the file as it is stored, in hex. */
  archiveSha256: string;
}

export type FileReading = { state: 'read'; sha256: string } | { state: 'missing' | 'damaged'; message: string };

export class Archive {
  constructor(
    private readonly store: ObjectStore,
    private readonly clock: Clock,
  ) {}

  /** Writes no file for no workflows. An error of the store is `Unavailable`; one of `workflows` is passed on. */
  async write(workflows: AsyncIterable<JsonObject>, signal?: AbortSignal): Promise<ArchiveFile | undefined> {
    const source = workflows[Symbol.asyncIterator]();
    const first = await source.next();
    if (first.done) return undefined;
    let sourceError: unknown;
    async function* lines(): AsyncIterable<string> {
      let text = '';
      for (let next = first; !next.done; ) {
        text += `${stringifyJson(next.value)}\n`;
        next = await source.next().catch((error: unknown) => {
          sourceError = error;
          throw error;
        });
        if (text.length < ZIPPED_AT_ONCE && !next.done) continue;
        yield text;
        text = '';
      }
    }

    const stamp = new Date(this.clock.now()).toISOString();
    const name = `${stamp.slice(0, 10)}/${stamp.replace(/[-:.]/g, '')}-${randomUUID().slice(0, 8)}.jsonl.gz`;
    const [archive, hash] = [this.store.locationOf(name), createHash('sha256')];
    let writing: Promise<void> | undefined;
    try {
      await pipeline(lines, createGzip(GZIP), (zipped: AsyncIterable<Buffer>) => {
        writing = this.store.write(archive, Readable.from(hashed(zipped, hash), { objectMode: false }), signal);
        return writing;
      });
      return { archive, archiveSha256: hash.digest('hex') };
    } catch (error) {
      // The store may still be removing the unfinished file.
      await writing?.catch(() => {});
      throw (
        sourceError ??
        new Unavailable(
          `The archive in ${this.store.root} cannot be written, and nothing is deleted without its copy: ${messageOf(error)}`,
        )
      );
    }
  }
}

async function* hashed(chunks: AsyncIterable<Buffer>, hash: { update(chunk: Buffer): unknown }): AsyncIterable<Buffer> {
  for await (const chunk of chunks) {
    hash.update(chunk);
    yield chunk;
  }
}

/** A file that is not where it was written may have been moved, with its day's folder, to today's archive. */
async function openFile(location: string, store: ObjectStore | undefined): Promise<Readable | undefined> {
  const moved = store?.locationOf(location.split(/[/\\]/).slice(-2).join('/'));
  const inPlace = (await readLocalFile(location)) ?? (await store?.read(location));
  return inPlace ?? (moved === undefined || moved === location ? undefined : store?.read(moved));
}

/** Not `node:readline`, which also breaks lines at characters that JSON leaves unescaped. */
async function eachLine(chunks: AsyncIterable<Buffer>, onLine: (line: string) => void): Promise<void> {
  const decoder = new StringDecoder();
  let unfinished = '';
  for await (const chunk of chunks) {
    const [head = '', ...later] = decoder.write(chunk).split('\n');
    unfinished += head;
    for (const start of later) {
      onLine(unfinished);
      unfinished = start;
    }
  }
  if (unfinished) onLine(unfinished);
}

/** Reads a whole file, of any format. Throws `Unavailable` when the store does not answer. */
export async function readArchiveFile(
  location: string,
  store: ObjectStore | undefined,
  onLine: (line: string) => void,
  signal?: AbortSignal,
): Promise<FileReading> {
  const hash = createHash('sha256');
  try {
    const content = await openFile(location, store);
    if (!content) {
      const advice = location.startsWith('s3://') && !store?.root.startsWith('s3://') ? ': archive-url is not set' : '';
      return { state: 'missing', message: `The file cannot be found${advice}` };
    }
    const withHash = (chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer> => hashed(chunks, hash);
    await pipeline(content, withHash, createGunzip(), (text) => eachLine(text, onLine), { signal });
    return { state: 'read', sha256: hash.digest('hex') };
  } catch (error) {
    if (codeOf(error)?.startsWith('Z_') || error instanceof SyntaxError) {
      return { state: 'damaged', message: `The file is damaged: ${messageOf(error)}` };
    }
    throw new Unavailable(`The archive file ${location} cannot be read: ${messageOf(error)}`);
  }
}
