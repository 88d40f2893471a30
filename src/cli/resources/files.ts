/** Finds the files that `apply` is given, and reads their entries. */

import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { codeOf, messageOf } from '../../common/errors.js';
import { giveWay, shouldGiveWay } from '../../common/give-way.js';
import { entriesIn, type ReadEntry } from './documents.js';
import type { Findings } from './findings.js';
import { decodeText, FaultAtLine } from './text.js';

const LARGEST_FILE_MB = 32;
const STANDARD_INPUT = '-';
/** A worker's package often lies beside its definitions. */
const NPM_FILES = ['node_modules', 'package.json', 'package-lock.json'];

/** Hands each entry to `take` as soon as it is read. The files that cannot be read come first among the errors. */
export async function readEntries(
  paths: readonly string[],
  stdin: () => Readable,
  findings: Findings,
  take: (read: ReadEntry) => void,
): Promise<void> {
  const seen = new Set<string>();
  const errors: string[] = [];
  const report = (path: string, error: unknown): [] => {
    const cause = codeOf(error) === 'ENOENT' ? 'no such file or folder' : messageOf(error);
    errors.push(`${error instanceof FaultAtLine ? `${path}:${error.line}` : path}: ${cause}`);
    return [];
  };
  function* untilFault(file: string, text: string): Generator<ReadEntry> {
    try {
      yield* entriesIn(file, text);
    } catch (error) {
      report(file, error);
    }
  }
  for (const path of paths) {
    const isStdin = path === STANDARD_INPUT;
    const files = isStdin ? ['(stdin)'] : await filesAt(path, seen, true).catch((error) => report(path, error));
    for (const file of files) {
      const entries = await textOf(isStdin ? stdin() : createReadStream(file)).then(
        (text) => untilFault(file, text),
        (error) => report(file, error),
      );
      for (const read of entries) {
        take(read);
        if (shouldGiveWay()) await giveWay();
      }
    }
  }
  findings.errors.unshift(...errors);
}

/** A folder is searched to any depth, in order of name. What is reached twice, by links or by name, counts once. */
async function filesAt(path: string, seen: Set<string>, isNamed: boolean): Promise<string[]> {
  const isWanted = isNamed || /\.(ya?ml|json)$/i.test(path);
  const status = await stat(path, { bigint: true }).catch((error: unknown) => {
    if (isNamed) throw error;
  });
  // A broken link is read all the same, so that it is reported under its own name.
  if (!status) return isWanted ? [path] : [];
  const identity = `${status.dev}:${status.ino}`;
  if (seen.has(identity) || !(isWanted || status.isDirectory())) return [];
  seen.add(identity);
  if (!status.isDirectory()) return [path];
  const children = (await readdir(path)).filter((child) => !child.startsWith('.') && !NPM_FILES.includes(child));
  const files: string[][] = [];
  for (const child of children.sort()) files.push(await filesAt(join(path, child), seen, false));
  return files.flat();
}

async function textOf(stream: Readable): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > LARGEST_FILE_MB * 2 ** 20) throw new Error(`larger than ${LARGEST_FILE_MB} MB; split it`);
    chunks.push(chunk);
  }
  return decodeText(Buffer.concat(chunks));
}
