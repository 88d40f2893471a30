/** Calls the REST API of Downbeat or Conductor. It logs in, keeps 64-bit integers exact, and throws ApiErrors. */

import { request } from 'undici';
import { z } from 'zod';
import { MINUTE } from '../common/clock.js';
import { messageOf } from '../common/errors.js';
import { parseJson, stringifyJson } from '../common/json.js';
import { ApiError } from './api-error.js';

export interface Credentials {
  keyId: string;
  keySecret: string;
}

export interface ClientOptions {
  /** The server, with or without `/api`. */
  url: string;
  credentials?: Credentials;
  /** Sent with every request. */
  headers?: Record<string, string>;
}

export type Query = Record<string, string | number | boolean | undefined>;
export type Method = 'GET' | 'POST' | 'PUT' | 'DELETE';

export interface CallOptions {
  query?: Query;
  body?: unknown;
  headers?: Record<string, string>;
  /** Fails unless this is the current revision. */
  ifMatch?: number;
  /** Fails if it exists. */
  createOnly?: boolean;
}

interface Reply {
  /** The method and the URL, without its query. */
  request: string;
  status: number;
  text: string;
  etag?: string;
}

const TIMEOUT = 2 * MINUTE;

/** Wider than our own error reply, because Conductor's validation errors say nothing in `message`. */
const refusal = z.object({
  message: z.string(),
  validationErrors: z.array(z.object({ path: z.string().default(''), message: z.string() })).default([]),
});

export class Connection {
  /** It ends in `/api`. */
  readonly url: string;
  private token?: Promise<string | undefined>;

  constructor(private readonly options: ClientOptions) {
    this.url = `${options.url.replace(/(\/api)?\/*$/, '')}/api`;
  }

  /** `path` is below `/api`. Returns the reply's JSON, or undefined for an empty reply. */
  async call(method: Method, path: string, options: CallOptions = {}): Promise<unknown> {
    return this.jsonOf(await this.exchange(method, path, options));
  }

  get(path: string, query?: Query): Promise<unknown> {
    return this.call('GET', path, { query });
  }

  async getWithRevision(path: string): Promise<{ body: unknown; revision: number | undefined }> {
    const reply = await this.exchange('GET', path, {});
    const digits = reply.etag?.match(/\d+/)?.[0];
    return { body: this.jsonOf(reply), revision: digits === undefined ? undefined : Number(digits) };
  }

  /** The error to throw. The command line replaces it with one that has an exit code. */
  protected errorFor(error: ApiError): Error {
    return error;
  }

  /** As `call`, checking the reply against a schema. */
  protected async read<Body>(
    schema: z.ZodType<Body>,
    method: Method,
    path: string,
    options?: CallOptions,
  ): Promise<Body> {
    return this.parsed(schema, await this.call(method, path, options));
  }

  protected async text(method: Method, path: string, options: CallOptions): Promise<string> {
    const reply = await this.exchange(method, path, options);
    if (reply.status >= 300) throw this.refusalIn(reply);
    return reply.text;
  }

  /** Appends a name to a path. An empty name, or one of dots, would reach another route. */
  protected pathTo(collection: string, name: string): string {
    const path = joinPath(collection, name);
    if (path === undefined) throw this.errorFor(new ApiError(400, unusableName(name)));
    return path;
  }

  /** A refused token is renewed once. */
  private async exchange(method: Method, path: string, options: CallOptions): Promise<Reply> {
    const target = path + queryString(options.query ?? {});
    const used = this.token ?? this.renewToken();
    const reply = await this.send(method, target, options, await used);
    if (![401, 403].includes(reply.status) || !this.options.credentials) return reply;
    return this.send(method, target, options, await (this.token === used ? this.renewToken() : this.token));
  }

  /** A failed log-in is forgotten, so that the next call tries again. */
  private renewToken(): Promise<string | undefined> {
    this.token = this.logIn().catch((error: unknown) => {
      this.token = undefined;
      throw error;
    });
    return this.token;
  }

  /** A server without credentials answers 404, and needs no token. */
  private async logIn(): Promise<string | undefined> {
    const { credentials } = this.options;
    const reply = credentials && (await this.send('POST', '/token', { body: credentials }));
    if (!reply || statusOf(reply) === 404) return undefined;
    return this.parsed(z.object({ token: z.string() }), this.jsonOf(reply)).token;
  }

  private async send(method: Method, path: string, options: CallOptions, token?: string): Promise<Reply> {
    const { body, headers, ifMatch, createOnly } = options;
    const sent = {
      ...this.options.headers,
      ...(body !== undefined && { 'content-type': 'application/json' }),
      ...(token !== undefined && { 'x-authorization': token }),
      ...(ifMatch !== undefined && { 'if-match': `"${ifMatch}"` }),
      ...(createOnly && { 'if-none-match': '*' }),
      ...headers,
    };
    const json = body === undefined ? undefined : stringifyJson(body);
    try {
      const timeouts = { headersTimeout: TIMEOUT, bodyTimeout: TIMEOUT };
      const reply = await request(this.url + path, { method, headers: sent, body: json, ...timeouts });
      return {
        request: `${method} ${this.url}${path.split('?')[0]}`,
        status: reply.statusCode,
        text: await reply.body.text(),
        etag: reply.headers.etag?.toString(),
      };
    } catch (error) {
      throw this.errorFor(new ApiError(0, `no answer from ${this.url} (${messageOf(error)})`, [], { cause: error }));
    }
  }

  private jsonOf(reply: Reply): unknown {
    const json = jsonIn(reply.text);
    if (reply.status < 300 && (json !== undefined || reply.text === '')) return json;
    throw this.refusalIn(reply);
  }

  private refusalIn(reply: Reply): Error {
    const { data } = refusal.safeParse(jsonIn(reply.text));
    const unsaid = data?.validationErrors.map(({ message }) => message).filter((said) => !data.message.includes(said));
    const reason =
      (unsaid?.length ? unsaid.join('; ') : data?.message) ??
      `${reply.request} answered ${reply.status} with a body that is not from the API; is that the right URL?`;
    return this.errorFor(new ApiError(statusOf(reply), reason, data?.validationErrors));
  }

  private parsed<Body>(schema: z.ZodType<Body>, json: unknown): Body {
    const result = schema.safeParse(json);
    if (result.success) return result.data;
    throw this.errorFor(new ApiError(200, unexpectedShape(result.error)));
  }
}

export function unexpectedShape({ issues: [issue] }: z.ZodError): string {
  return `the server's reply has an unexpected shape (${issue?.path.join('.')}: ${issue?.message})`;
}

export const unusableName = (name: string): string => `'${name}' is not a name that a URL can carry`;

/** Undefined for a name that a URL cannot carry. */
export function joinPath(collection: string, name: string): string | undefined {
  return /^\.{0,2}$/.test(name) ? undefined : `${collection}/${encode(name)}`;
}

const encode = (text: string): string => encodeURIComponent(text.toWellFormed());

/** Older versions of Conductor answer 500 for a route that they lack. */
const statusOf = ({ status, text }: Reply): number =>
  status >= 400 && text.includes('No static resource') ? 404 : status;

function queryString(query: Query): string {
  const pairs = Object.entries(query).filter(([, value]) => value !== undefined);
  return pairs.map(([key, value], index) => `${index === 0 ? '?' : '&'}${key}=${encode(String(value))}`).join('');
}

function jsonIn(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}
