/** The REST client, typed from the OpenAPI spec. Any reply but a success or a report of health is thrown as an ApiError. */

import createClient from 'openapi-fetch';
import { ApiError, errorInBody } from './api-error.js';
import { basePath } from './base-path.js';
import { noteServerTime, reachable } from './connection.js';
import { parseJson, stringifyJson, UNQUOTED_LONG_INTEGER } from './json.js';
import type { paths } from './schema.js';
import { token } from './session.js';

/** A server that hangs must look unreachable too. What changes state may take as long as it needs. */
const READ_TIMEOUT = 60_000;
const HEALTH_TIMEOUT = 10_000;
const GATEWAY_STATUSES = [502, 503, 504];

const bodies = new WeakMap<Response, string>();

function unreachable(): ApiError {
  reachable.set(false);
  return new ApiError(0, 'The server is unreachable.');
}

async function refusalIn(response: Response): Promise<ApiError> {
  const error = errorInBody(response.status, await response.json().catch(() => undefined));
  if (!error && GATEWAY_STATUSES.includes(response.status)) return unreachable();
  reachable.set(true);
  return error ?? new ApiError(response.status, `The server answered ${response.status} ${response.statusText}`);
}

async function send(request: Request): Promise<Response> {
  const sentToken = token.get();
  if (sentToken) request.headers.set('X-Authorization', sentToken);
  const isHealth = new URL(request.url).pathname === `${basePath}/api/health`;
  const signal = request.method === 'GET' ? AbortSignal.timeout(isHealth ? HEALTH_TIMEOUT : READ_TIMEOUT) : null;
  const response = await fetch(request, { signal }).catch(() => {
    throw unreachable();
  });
  noteServerTime(response);
  if (response.status === 401 && token.get() === sentToken) token.set(undefined);
  const isReport = isHealth && response.headers.get('content-type')?.includes('json');
  if (!response.ok && !isReport) throw await refusalIn(response);
  reachable.set(true);
  bodies.set(response, await response.clone().text());
  return response;
}

export const api = createClient<paths>({
  baseUrl: basePath,
  fetch: send,
  bodySerializer: (body) => stringifyJson(body),
});

// A blank name, or one of dots, would turn the path into that of another route.
api.use({
  onRequest({ params }) {
    for (const [path, value] of Object.entries(params.path ?? {})) {
      if (!/^\.{0,2}$/.test(String(value))) continue;
      const message = value === '' ? 'This must not be blank.' : 'Dots alone cannot be used here.';
      throw new ApiError(400, message, [{ path, message }]);
    }
  },
});

/** The body of a call's reply. It is read a second time if the first reading may have rounded an integer. */
export async function answer<Body>(call: Promise<{ data?: Body; response: Response }>): Promise<Body> {
  const { data, response } = await call;
  const text = bodies.get(response) ?? '';
  return (UNQUOTED_LONG_INTEGER.test(text) ? parseJson(text) : data) as Body;
}
