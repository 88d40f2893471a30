/** Makes the call of an HTTP task, and turns whatever happens into the task's output. */

import { SECOND } from '../../common/clock.js';
import { InvalidInput, messageOf } from '../../common/errors.js';
import { isJsonObject, type JsonObject } from '../../common/json.js';
import { secretsNamedIn } from '../../wire/secrets.js';
import { Mask } from '../secrets/mask.js';
import { isLinkLocalOrMetadata } from './addresses.js';
import { type ExchangeRules, exchange } from './exchange.js';
import { type HttpRequest, readRequest, redirected } from './request.js';
import { describeResponse, type HttpResponse, headerOf, reasonPhrase, textOf } from './response.js';

const MAX_REDIRECTS = 10;
const LONGEST_LABEL = 500;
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

/** Keeps secrets out of a call's result. */
export interface Redaction {
  mask: Mask;
  /** The input before its secrets were filled in. */
  storedInput: JsonObject;
}

/** The query and the credentials are left out, and a secret is shown by its name. */
function labelOf({ method, url }: HttpRequest, { storedInput, mask }: Redaction): string {
  const { uri } = isJsonObject(storedInput.http_request) ? storedInput.http_request : storedInput;
  const written = String(uri)
    .replace(/[?#].*/s, '')
    .replace(/\/\/[^/]*@/, '//');
  // A long part of the path may be a token, as in a webhook's URL.
  const path = url.pathname.replace(/[^/]{20,}/g, (part) => (/^[a-z_.-]+$/.test(part) ? part : '…'));
  const shown = secretsNamedIn(written).size > 0 ? written : url.origin + path;
  return mask.text(`${method} ${shown}`).slice(0, LONGEST_LABEL).toWellFormed();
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
  async call(
    input: JsonObject,
    cancel?: AbortSignal,
    redaction: Redaction = { mask: Mask.NONE, storedInput: input },
  ): Promise<HttpCallResult> {
    cancel?.throwIfAborted();
    const { timeLimit } = this.options;
    const ended = new AbortController();
    const timer = setTimeout(() => ended.abort(new Error(`it took more than ${timeLimit / SECOND} s`)), timeLimit);
    const onCancel = (): void => ended.abort();
    cancel?.addEventListener('abort', onCancel);
    try {
      return await this.resultOf(readRequest(input), redaction, ended.signal, cancel);
    } catch (error) {
      if (!(error instanceof InvalidInput)) throw error;
      return failed(`The HTTP request is not valid: ${redaction.mask.text(error.message)}`);
    } finally {
      clearTimeout(timer);
      cancel?.removeEventListener('abort', onCancel);
    }
  }

  private async resultOf(
    request: HttpRequest,
    redaction: Redaction,
    ended: AbortSignal,
    cancel?: AbortSignal,
  ): Promise<HttpCallResult> {
    const { mask } = redaction;
    const call = labelOf(request, redaction);
    try {
      const response = await this.follow(request, ended);
      const text = await textOf(response, this.options.maxResponseBytes);
      const { status } = response;
      if (status >= 200 && status < 300) return { output: { response: mask.object(describeResponse(response, text)) } };
      const quoted = text && `: ${mask.text(text).slice(0, LONGEST_QUOTED_BODY).toWellFormed()}`;
      return failed(`${call} answered ${status} ${reasonPhrase(status)}${quoted}`);
    } catch (error) {
      cancel?.throwIfAborted();
      return failed(`${call} failed: ${mask.text(messageOf(error))}`);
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
