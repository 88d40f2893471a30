/** Calls to the REST API of Downbeat or Conductor. Whatever goes wrong becomes a `Failure` with its exit code. */

import { request } from 'undici';
import { z } from 'zod';
import { MINUTE } from '../../common/clock.js';
import { type FieldProblem, messageOf } from '../../common/errors.js';
import { parseJson, stringifyJson } from '../../common/json.js';
import { EXIT, type ExitCode, Failure, unlessNotFound } from '../failure.js';

export interface Credentials {
  keyId: string;
  keySecret: string;
}

export type Query = Record<string, string | number | boolean | undefined>;
type Method = 'GET' | 'POST' | 'PUT' | 'DELETE';

interface Answer {
  status: number;
  text: string;
  etag?: string;
}

interface CallOptions {
  query?: Query;
  body?: unknown;
  headers?: Record<string, string>;
  /** Fails unless this is the current revision. */
  ifMatch?: number;
  /** Fails if it exists. */
  createOnly?: boolean;
}

const TIMEOUT = 2 * MINUTE;

const EXIT_BY_STATUS: Record<number, ExitCode> = {
  400: EXIT.invalid,
  401: EXIT.unauthorized,
  403: EXIT.unauthorized,
  404: EXIT.notFound,
  409: EXIT.conflict,
  410: EXIT.notFound,
  412: EXIT.conflict,
  413: EXIT.invalid,
  502: EXIT.unreachable,
  503: EXIT.unreachable,
  504: EXIT.unreachable,
};

/** Wider than our own error reply, because Conductor's validation errors say nothing in `message`. */
const refusal = z.object({
  message: z.string(),
  validationErrors: z.array(z.object({ path: z.string().default(''), message: z.string() })).default([]),
});

/** A 400, with the fields that the server named. */
export class RefusedFields extends Failure {
  constructor(
    message: string,
    readonly problems: readonly FieldProblem[],
  ) {
    super(EXIT.invalid, message);
  }
}

export class Api {
  private token?: Promise<string | undefined>;

  /** `url` ends in `/api`. */
  constructor(
    readonly url: string,
    private readonly credentials?: Credentials,
  ) {}

  get(path: string, query?: Query): Promise<unknown> {
    return this.call('GET', path, { query });
  }

  async getWithRevision(path: string): Promise<{ body: unknown; revision: number | undefined }> {
    const answer = await this.exchange('GET', path, {});
    const digits = answer.etag?.match(/\d+/)?.[0];
    return { body: this.read(answer), revision: digits === undefined ? undefined : Number(digits) };
  }

  /** The reply's JSON, or undefined for an empty one. */
  async call(method: Method, path: string, options: CallOptions = {}): Promise<unknown> {
    return this.read(await this.exchange(method, path, options));
  }

  /** A refused token is renewed once. */
  private async exchange(method: Method, path: string, options: CallOptions): Promise<Answer> {
    const target = path + queryString(options.query ?? {});
    this.token ??= this.signIn();
    const used = this.token;
    const answer = await this.send(method, target, options, await used);
    if (EXIT_BY_STATUS[answer.status] !== EXIT.unauthorized || !this.credentials) return answer;
    if (this.token === used) this.token = this.signIn();
    return this.send(method, target, options, await this.token);
  }

  /** A server without credentials answers 404, and needs no token. */
  private async signIn(): Promise<string | undefined> {
    if (!this.credentials) return undefined;
    const reply = await this.send('POST', '/token', { body: this.credentials })
      .then((answer) => this.read(answer))
      .catch(unlessNotFound);
    return reply === undefined ? undefined : understand(z.object({ token: z.string() }), reply).token;
  }

  private async send(
    method: Method,
    path: string,
    { body, headers, ifMatch, createOnly }: CallOptions,
    token?: string,
  ): Promise<Answer> {
    try {
      const reply = await request(this.url + path, {
        method,
        headers: {
          ...headers,
          'content-type': body === undefined ? undefined : 'application/json',
          'x-authorization': token,
          'if-match': ifMatch === undefined ? undefined : `"${ifMatch}"`,
          'if-none-match': createOnly ? '*' : undefined,
        },
        body: body === undefined ? undefined : stringifyJson(body),
        headersTimeout: TIMEOUT,
        bodyTimeout: TIMEOUT,
      });
      return { status: reply.statusCode, text: await reply.body.text(), etag: reply.headers.etag?.toString() };
    } catch (error) {
      const advice = 'Is the server running? --url or CONDUCTOR_SERVER_URL names another.';
      throw new Failure(EXIT.unreachable, `no answer from ${this.url} (${messageOf(error)}). ${advice}`);
    }
  }

  private read({ status, text }: Answer): unknown {
    const json = jsonIn(text);
    if (status < 300 && (json !== undefined || text === '')) return json;
    // Older versions of Conductor answer 500 for a route that they lack.
    const exitCode = text.includes('No static resource') ? EXIT.notFound : (EXIT_BY_STATUS[status] ?? EXIT.failed);
    const reason = reasonIn(json) ?? `${this.url} answered ${status}, and not as the API does; is that the right URL?`;
    if (status === 400) throw new RefusedFields(reason, refusal.safeParse(json).data?.validationErrors ?? []);
    const needsKey = status === 401 && !this.credentials;
    throw new Failure(exitCode, needsKey ? `${reason} (set CONDUCTOR_AUTH_KEY and CONDUCTOR_AUTH_SECRET)` : reason);
  }
}

function queryString(query: Query): string {
  const pairs = Object.entries(query).filter(([, value]) => value !== undefined);
  return pairs.map(([key, value], index) => `${index === 0 ? '?' : '&'}${key}=${step(String(value))}`).join('');
}

function jsonIn(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

function reasonIn(json: unknown): string | undefined {
  const { data } = refusal.safeParse(json);
  const unsaid = data?.validationErrors.map(({ message }) => message).filter((said) => !data.message.includes(said));
  return unsaid?.length ? unsaid.join('; ') : data?.message;
}

/** A name as one step of a path. A URL cannot carry an empty step or one of dots: it would reach another route. */
export function pathTo(collection: string, name: string): string {
  if (/^\.{0,2}$/.test(name)) throw new Failure(EXIT.invalid, `'${name}' is not a name that a URL can carry`);
  return `${collection}/${step(name)}`;
}

const step = (text: string): string => encodeURIComponent(text.toWellFormed());

/** A reply in the shape that its route promises. */
export function understand<Schema extends z.ZodType>(schema: Schema, reply: unknown): z.output<Schema> {
  const result = schema.safeParse(reply);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new Failure(
    EXIT.failed,
    `the server's reply has an unexpected shape (${issue?.path.join('.')}: ${issue?.message})`,
  );
}
