/** The inline workflow of a schedule that calls a URL. The command line and the web page both build it here. */

import { isJsonObject, type JsonObject, stringifyJson } from './json.js';

export interface UrlCall {
  url: string;
  method: string;
  headers: Record<string, string>;
  body: string;
  timeoutSeconds: number;
  retries: number;
}

export const URL_CALL_WORKFLOW = 'call-url';
export const URL_CALL_METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD'];
export const URL_CALL_DEFAULTS = { timeoutSeconds: 60, retries: 2 };
export const URL_CALL_LIMITS = { timeoutSeconds: 3600, retries: 10 };

const CONNECT_SECONDS = 10;
const FIRST_RETRY_SECONDS = 10;

export const hasBody = (method: string): boolean => method !== 'GET' && method !== 'HEAD';

/** Says what is wrong, if anything. An expression may stand for any part of the URL. */
export function problemInUrl(url: string): string | undefined {
  const sample = url.replace(/^\$\{[^}]*\}/, 'http://host').replace(/\$\{[^}]*\}/g, '1');
  if (/^https?:\/\/\S+$/i.test(sample) && URL.canParse(sample)) return undefined;
  return 'must be an http:// or https:// URL without spaces';
}

/** Reads lines of the form `Name: value`. The error never quotes a line, which may hold a token. */
export function parseHeaders(lines: readonly string[]): Record<string, string> {
  const headers = new Map<string, [string, string]>();
  for (const [index, line] of lines.entries()) {
    if (line.trim() === '') continue;
    const [, name, value] = /^([!#$%&'*+.^_`|~\w-]+) *:[ \t]*([\t -~\u00a0-\u00ff]*)$/.exec(line.trim()) ?? [];
    if (!name || value === undefined) throw new Error(`header ${index + 1} must be "Name: value", in Latin-1 text`);
    if (headers.has(name.toLowerCase())) throw new Error(`${name} is given twice; join its values with a comma`);
    headers.set(name.toLowerCase(), [name, value]);
  }
  return Object.fromEntries(headers.values());
}

const contentTypeOf = (body: string): string => (/^\s*([[{]|$)/.test(body) ? 'application/json' : 'text/plain');

function requestOf({ url, method, headers, body, timeoutSeconds }: UrlCall): JsonObject {
  // Conductor would send its own Accept and Content-Type beside those in `headers`.
  const given = (pattern: RegExp): string | undefined =>
    Object.entries(headers).find(([name]) => pattern.test(name))?.[1];
  return {
    uri: url,
    method,
    accept: given(/^accept$/i) ?? '*/*',
    contentType: given(/^content-type$/i) ?? contentTypeOf(body),
    headers: Object.fromEntries(Object.entries(headers).filter(([name]) => !/^(accept|content-type)$/i.test(name))),
    ...(body !== '' && { body }),
    connectionTimeOut: Math.min(CONNECT_SECONDS, timeoutSeconds) * 1000,
    readTimeOut: timeoutSeconds * 1000,
  };
}

export function urlCallWorkflow(call: UrlCall): JsonObject {
  const name = URL_CALL_WORKFLOW;
  // Some Conductor servers refuse a definition without an owner.
  const ownerEmail = 'nobody@example.com';
  const retries = {
    retryCount: call.retries,
    retryLogic: 'EXPONENTIAL_BACKOFF',
    retryDelaySeconds: FIRST_RETRY_SECONDS,
  };
  const task = {
    name,
    taskReferenceName: 'call',
    type: 'HTTP',
    inputParameters: { http_request: requestOf(call) },
    taskDefinition: { name, ownerEmail, ...retries },
  };
  return { name, version: 1, schemaVersion: 2, ownerEmail, tasks: [task] };
}

const canonical = (value: unknown): unknown =>
  Array.isArray(value)
    ? value.map(canonical)
    : isJsonObject(value)
      ? Object.keys(value)
          .sort()
          .map((key) => [key, canonical(value[key])])
      : value;

/** The call that a definition was built from. Undefined for any other definition, so that editing loses nothing. */
export function urlCallOf(definition: JsonObject | undefined): UrlCall | undefined {
  const objectAt = (parent: unknown, key: string): JsonObject => {
    const value = isJsonObject(parent) ? parent[key] : undefined;
    return isJsonObject(value) ? value : {};
  };
  const task: unknown = Array.isArray(definition?.tasks) ? definition.tasks[0] : undefined;
  const request = objectAt(objectAt(task, 'inputParameters'), 'http_request');
  const body = String(request.body ?? '');
  const headers = Object.entries({
    ...objectAt(request, 'headers'),
    ...(request.accept !== '*/*' && { Accept: request.accept }),
    ...(request.contentType !== contentTypeOf(body) && { 'Content-Type': request.contentType }),
  });
  const call = {
    url: String(request.uri),
    method: String(request.method),
    headers: Object.fromEntries(headers.map(([name, value]) => [name, String(value)])),
    body,
    timeoutSeconds: Number(request.readTimeOut) / 1000,
    retries: Number(objectAt(task, 'taskDefinition').retryCount),
  };
  return stringifyJson(canonical(urlCallWorkflow(call))) === stringifyJson(canonical(definition ?? null))
    ? call
    : undefined;
}
