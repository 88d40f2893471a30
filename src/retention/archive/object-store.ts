/** Where archive files are kept: a folder, or a bucket. A location is a file's full path, or its `s3://` URL. */

import type { Readable } from 'node:stream';

export interface ObjectStore {
  /** The folder's path or the bucket's URL, for messages. */
  readonly root: string;
  /** `name` is relative, with `/` between its parts. */
  locationOf(name: string): string;
  /** Resolves once the whole file is durable. If anything fails, no file appears at the location. */
  write(location: string, content: Readable, signal?: AbortSignal): Promise<void>;
  /** Undefined when there is no such file, or the location is of another kind of store. */
  read(location: string): Promise<Readable | undefined>;
  /** Throws if nothing can be written. It leaves no file behind. */
  check(): Promise<void>;
  close?(): void;
}
