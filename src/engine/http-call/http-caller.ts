/** Makes the call of an HTTP task, and turns whatever happens into the task's output. */

import { SECOND } from '../../common/clock.js';
import { InvalidInput, messageOf } from '../../common/errors.js';
import type { JsonObject } from '../../common/json.js';
import { isLinkLocalOrMetadata } from './addresses.js';
import { type ExchangeRules, exchange } from './exchange.js';
import { type HttpRequest, readRequest, redirected } from './request.js';
import { describeResponse, type HttpResponse, headerOf, reasonPhrase, textOf } from './response.js';

export const MAX_REDIRECTS = 10;
const LONGEST_QUOTED_BODY = 2000;

export interface HttpCallOptions {
  allowLinkLocal: boolean;
  maxResponseBytes: number;
  /** For the whole call, redirects included. */
  timeLimit: number;
}

/** `output` is the task's. `failure` is set unless the reply was a 2xx, and is then `output.response` too. */
export interface HttpCallResult {
  output: JsonObject;
  failure?: string;
}

function failed(failure: string): HttpCallResult {
  return { output: { response: failure }, failure };
}

export class HttpCaller {
  private readonly rules: ExchangeRules;

  constructor(
    private readonly options: HttpCallOptions,
    refuses: ExchangeRules['refuses'] = isLinkLocalOrMetadata,
  ) {
    this.rules = {
      refuses: options.allowLinkLocal ? () => false : refuses,
      maxResponseBytes: options.maxResponseBytes,
    };
  }

  /** `input` is the task's resolved input. Rejects only when `cancel` aborts, and then the outcome is unknown. */
  async call(input: JsonObject, cancel?: AbortSignal): Promise<HttpCallResult> {
    cancel?.throwIfAborted();
    const { timeLimit } = this.options;
    const ended = new AbortController();
    const timer = setTimeout(() => ended.abort(new Error(`it took more than ${timeLimit / SECOND} s`)), timeLimit);
    const onCancel = (): void => ended.abort();
    cancel?.addEventListener('abort', onCancel);
    try {
      return await this.resultOf(readRequest(input), ended.signal, cancel);
    } catch (error) {
      if (!(error instanceof InvalidInput)) throw error;
      return failed(`The HTTP request is not valid: ${error.message}`);
    } finally {
      clearTimeout(timer);
      cancel?.removeEventListener('abort', onCancel);
    }
  }

  private async resultOf(request: HttpRequest, ended: AbortSignal, cancel?: AbortSignal): Promise<HttpCallResult> {
    // The query may hold a secret, and so may a long part of the path, as in a webhook's URL.
    const path = request.url.pathname.replace(/[^/]{20,}/g, (part) => (/^[a-z_.-]+$/.test(part) ? part : '…'));
    const call = `${request.method} ${request.url.origin}${path}`;
    try {
      const response = await this.follow(request, ended);
      const text = await textOf(response, this.options.maxResponseBytes);
      const { status } = response;
      if (status >= 200 && status < 300) return { output: { response: describeResponse(response, text) } };
      const quoted = text && `: ${text.slice(0, LONGEST_QUOTED_BODY).toWellFormed()}`;
      return failed(`${call} answered ${status} ${reasonPhrase(status)}${quoted}`);
    } catch (error) {
      cancel?.throwIfAborted();
      return failed(`${call} failed: ${messageOf(error)}`);
    }
  }

  private async follow(first: HttpRequest, ended: AbortSignal): Promise<HttpResponse> {
    let request = first;
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const response = await exchange(request, this.rules, ended);
      const next = redirected(request, response.status, headerOf(response, 'location'));
      if (!next) return response;
      request = next;
    }
    throw new Error(`more than ${MAX_REDIRECTS} redirects`);
  }
}
