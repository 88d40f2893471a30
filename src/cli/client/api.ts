/** The typed client as the commands use it: whatever goes wrong becomes a `Failure` with its exit code. */

import type { z } from 'zod';
import type { ApiError } from '../../client/api-error.js';
import { DownbeatClient } from '../../client/client.js';
import { type Credentials, joinPath, unexpectedShape, unusableName } from '../../client/connection.js';
import { codeOf, type FieldProblem } from '../../common/errors.js';
import { EXIT, type ExitCode, Failure } from '../failure.js';

export type { Credentials, Query } from '../../client/connection.js';

const EXIT_BY_STATUS: Record<number, ExitCode> = {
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

/** A 400, with the fields that the server named. */
export class RefusedFields extends Failure {
  constructor(
    message: string,
    readonly problems: readonly FieldProblem[],
  ) {
    super(EXIT.invalid, message);
  }
}

/** No connection was made, so the request certainly did not arrive. */
export class NotConnected extends Failure {
  constructor(message: string) {
    super(EXIT.unreachable, message);
  }
}

const NOT_CONNECTED_CODES = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'UND_ERR_CONNECT_TIMEOUT'];

export class Api extends DownbeatClient {
  constructor(
    url: string,
    private readonly credentials?: Credentials,
  ) {
    super({ url, credentials });
  }

  protected override errorFor({ status, message, problems, cause }: ApiError): Failure {
    if (status === 400) return new RefusedFields(message, problems);
    if (status === 401 && !this.credentials) {
      return new Failure(
        EXIT.unauthorized,
        'the server needs a key. Set CONDUCTOR_AUTH_KEY and CONDUCTOR_AUTH_SECRET.',
      );
    }
    if (status !== 0) return new Failure(EXIT_BY_STATUS[status] ?? EXIT.failed, message);
    const advised = `${message}. Check that the server is running, or give its address in --url or CONDUCTOR_SERVER_URL.`;
    return NOT_CONNECTED_CODES.includes(codeOf(cause) ?? '')
      ? new NotConnected(advised)
      : new Failure(EXIT.unreachable, advised);
  }
}

/** Appends a name to a path. */
export function pathTo(collection: string, name: string): string {
  const path = joinPath(collection, name);
  if (path === undefined) throw new Failure(EXIT.invalid, unusableName(name));
  return path;
}

/** Checks a reply against a schema. Commands keep the raw reply for `--json`. */
export function understand<Schema extends z.ZodType>(schema: Schema, reply: unknown): z.output<Schema> {
  const result = schema.safeParse(reply);
  if (result.success) return result.data;
  throw new Failure(EXIT.failed, unexpectedShape(result.error));
}
