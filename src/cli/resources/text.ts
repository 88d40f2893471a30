/** A file's bytes as text, however an editor or a shell saved them. */

import { readFile } from 'node:fs/promises';

/** A fault at a known line of a file. */
export class FaultAtLine extends Error {
  constructor(
    readonly line: number,
    message: string,
  ) {
    super(message);
  }
}

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;

/** UTF-8, or the UTF-16 that PowerShell's `>` writes. The byte order mark is dropped, and every line ends in LF. */
export function decodeText(bytes: Uint8Array): string {
  const encoding = encodingOf(bytes);
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes).replace(/\r{0,2}\n|\r/g, '\n');
  } catch {
    const mended = new TextDecoder(encoding).decode(bytes);
    throw new FaultAtLine(lineAt(mended, mended.indexOf('\uFFFD')), 'this is not UTF-8; save the file as UTF-8');
  }
}

function encodingOf([first, second]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || second === 0) return 'utf-16le';
  return (first === 0xfe && second === 0xff) || first === 0 ? 'utf-16be' : 'utf-8';
}

/** An option's value, or the contents of the file that `@FILE` names. */
export async function textOrFile(given: string): Promise<string> {
  return given.startsWith('@') ? decodeText(await readFile(given.slice(1))) : given;
}
