/** A reply as an HTTP task's output shows it. */

import { STATUS_CODES } from 'node:http';
import { promisify } from 'node:util';
import { brotliDecompress, unzip } from 'node:zlib';
import { codeOf, InvalidInput } from '../../common/errors.js';
import { type JsonObject, parseForeignJson } from '../../common/json.js';

export interface HttpResponse {
  status: number;
  /** In the server's spelling and order. */
  headers: [name: string, value: string][];
  body: Buffer;
}

const DECOMPRESSORS = new Map([
  ['gzip', promisify(unzip)],
  ['deflate', promisify(unzip)],
  ['br', promisify(brotliDecompress)],
]);

export function tooLarge(maxBytes: number): Error {
  return new Error(`the reply is larger than ${maxBytes} bytes`);
}

export function headerOf({ headers }: HttpResponse, lowerCaseName: string): string | undefined {
  return headers.find(([name]) => name.toLowerCase() === lowerCaseName)?.[1];
}

async function decompressed(response: HttpResponse, maxBytes: number): Promise<Buffer> {
  const decompress = DECOMPRESSORS.get(headerOf(response, 'content-encoding')?.toLowerCase() ?? '');
  if (!decompress || response.body.length === 0) return response.body;
  return decompress(response.body, { maxOutputLength: maxBytes }).catch((error: unknown) => {
    throw codeOf(error) === 'ERR_BUFFER_TOO_LARGE' ? tooLarge(maxBytes) : error;
  });
}

/** UTF-8, unless the reply names another charset that is known. */
export async function textOf(response: HttpResponse, maxBytes: number): Promise<string> {
  const bytes = await decompressed(response, maxBytes);
  const charset = /charset="?([\w-]+)/i.exec(headerOf(response, 'content-type') ?? '')?.[1];
  try {
    return new TextDecoder(charset).decode(bytes);
  } catch {
    return new TextDecoder().decode(bytes);
  }
}

/** Parsed whatever the content type says. `true`, `false` and `null` stay text, as in Conductor. */
function bodyOf(text: string): unknown {
  if (text === '') return null;
  try {
    const value = parseForeignJson(text);
    return typeof value === 'boolean' || value === null ? String(value) : value;
  } catch (error) {
    if (error instanceof InvalidInput) return text;
    throw error;
  }
}

/** Each name appears once, spelled as it first was, with the list of its values. */
function grouped(headers: HttpResponse['headers']): JsonObject {
  const groups = new Map<string, [name: string, values: string[]]>();
  for (const [name, value] of headers.filter(([name]) => name !== '__proto__')) {
    const group = groups.get(name.toLowerCase()) ?? [name, []];
    group[1].push(value);
    groups.set(name.toLowerCase(), group);
  }
  return Object.fromEntries(groups.values());
}

export function reasonPhrase(status: number): string {
  return STATUS_CODES[status] ?? '';
}

export function describeResponse({ status, headers }: HttpResponse, text: string): JsonObject {
  return { statusCode: status, reasonPhrase: reasonPhrase(status), headers: grouped(headers), body: bodyOf(text) };
}
