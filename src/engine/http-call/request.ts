/** The request that an HTTP task's input describes, and the one that a redirect asks for. */

import { z } from 'zod';
import { InvalidInput } from '../../common/errors.js';
import { isJsonObject, type JsonObject, stringifyJson } from '../../common/json.js';
import { integer, parseInput, withoutNulls } from '../../wire/fields.js';
import { javaText } from '../expressions/index.js';

export interface HttpRequest {
  url: URL;
  method: string;
  headers: [name: string, value: string][];
  body: string | undefined;
  /** Milliseconds; 0 sets no limit of its own. */
  connectTimeout: number;
  readTimeout: number;
}

const DEFAULT_TIMEOUT = 3000;
const TOKEN = /^[!#$%&'*+.^_`|~\w-]+$/;
const HEADER_VALUE = /^[\t\x20-\x7e\x80-\xff]*$/;
/** Connection and framing headers, which the HTTP client sets itself. */
const FRAMING = /^(connection|content-length|expect|keep-alive|transfer-encoding|upgrade)$/i;
/** Any other header may hold a secret, and does not follow a redirect to another origin. */
const HARMLESS = /^(accept(-.+)?|content-type|user-agent)$/i;

const timeout = integer(0, 2 ** 31 - 1).default(DEFAULT_TIMEOUT);
const httpInput = withoutNulls(
  z.object({
    uri: z.string().max(65_536),
    method: z
      .string()
      .transform((method) => method.trim().toUpperCase())
      .refine((method) => TOKEN.test(method) && method !== 'CONNECT', 'is not an HTTP method that a task can use'),
    headers: z.record(z.string(), z.unknown()).default({}),
    body: z.unknown().optional(),
    accept: z.union([z.string(), z.array(z.string())]).default('application/json'),
    contentType: z.string().default('application/json'),
    connectionTimeOut: timeout,
    readTimeOut: timeout,
  }),
);
type HttpInput = z.output<typeof httpInput>;

function webAddress(text: string, path: string, base?: URL): URL {
  const url = URL.canParse(text, base?.href) ? new URL(text, base) : undefined;
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  throw InvalidInput.at(path, 'must be an http:// or https:// address');
}

function basicCredentials({ username, password }: URL): string | undefined {
  if (!username && !password) return undefined;
  const bytes = `${username}:${password}`.replace(/%([\da-f]{2})/gi, (_, hex: string) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
  return `Basic ${Buffer.from(bytes, 'latin1').toString('base64')}`;
}

function checkHeader([name, value]: [string, string]): void {
  if (!TOKEN.test(name))
    throw InvalidInput.at('headers', `${JSON.stringify(name.slice(0, 50))} is not a header's name`);
  if (!HEADER_VALUE.test(value)) {
    throw InvalidInput.at(`headers.${name}`, 'must be Latin-1 text without line breaks or control characters');
  }
}

/** What `headers` gives wins over `accept`, `contentType` and credentials in the address. */
function headersOf(input: HttpInput, url: URL): HttpRequest['headers'] {
  const given = Object.entries(input.headers).filter(([name, value]) => value != null && !FRAMING.test(name));
  const defaults = Object.entries({
    Accept: [input.accept].flat().join(', '),
    'Content-Type': input.contentType,
    'User-Agent': 'Downbeat',
    Authorization: basicCredentials(url),
  }).filter(([name, value]) => value && !given.some(([other]) => other.toLowerCase() === name.toLowerCase()));
  const headers = [...defaults, ...given].map(([name, value]): [string, string] => [name, javaText(value)]);
  headers.forEach(checkHeader);
  return headers;
}

function bodyOf(body: unknown, headers: HttpRequest['headers']): string | undefined {
  if (body === undefined || typeof body === 'string') return body;
  const isForm = headers.some(([name, value]) => /^content-type$/i.test(name) && /x-www-form-urlencoded/i.test(value));
  if (!isForm || !isJsonObject(body)) return stringifyJson(body);
  const fields = Object.entries(body).flatMap(([key, values]) =>
    [values ?? []].flat().map((value): [string, string] => [key, javaText(value)]),
  );
  return new URLSearchParams(fields).toString();
}

/** The fields are under `http_request`, or at the top. Throws an InvalidInput. */
export function readRequest(taskInput: JsonObject): HttpRequest {
  const input = taskInput.http_request
    ? parseInput(httpInput, taskInput.http_request, 'http_request')
    : parseInput(httpInput, taskInput);
  const url = webAddress(input.uri, 'uri');
  const headers = headersOf(input, url);
  return {
    url,
    method: input.method,
    headers,
    body: bodyOf(input.body, headers),
    connectTimeout: input.connectionTimeOut,
    readTimeout: input.readTimeOut,
  };
}

/** Undefined when the reply is no redirect. As in browsers, only 307 and 308 send a POST's body on. */
export function redirected(
  request: HttpRequest,
  status: number,
  location: string | undefined,
): HttpRequest | undefined {
  if (location === undefined || ![301, 302, 303, 307, 308].includes(status)) return undefined;
  const url = webAddress(location, 'the redirect', request.url);
  const headers = request.headers.filter(([name]) => url.origin === request.url.origin || HARMLESS.test(name));
  const becomesGet = status === 303 ? request.method !== 'HEAD' : status < 303 && request.method === 'POST';
  return { ...request, url, headers, ...(becomesGet && { method: 'GET', body: undefined }) };
}
