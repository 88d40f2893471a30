/** What the editor's "Call a URL" fields hold, and how that becomes an inline workflow. */

import {
  hasBody,
  parseHeaders,
  problemInUrl,
  URL_CALL_DEFAULTS,
  URL_CALL_WORKFLOW,
  type UrlCall,
  urlCallWorkflow,
} from '../../../../src/common/url-call.js';
import { asSentence } from '../../api/api-error.js';
import type { JsonObject } from '../../api/json.js';
import { numberIn } from '../../components/number-in.js';

export interface CallDraft {
  url: string;
  method: string;
  /** One on each line. */
  headers: string;
  body: string;
  timeoutSeconds: number | string;
  retries: number | string;
}

export function callDraftOf(call: UrlCall | undefined): CallDraft {
  if (!call) return { url: '', method: 'GET', headers: '', body: '', ...URL_CALL_DEFAULTS };
  const lines = Object.entries(call.headers).map(([name, value]) => `${name}: ${value}`);
  return { ...call, headers: lines.join('\n') };
}

export function startOfCall(draft: CallDraft): { name: string; version: undefined; workflowDef: JsonObject } {
  const workflowDef = urlCallWorkflow({
    ...draft,
    url: draft.url.trim(),
    headers: parseHeaders(draft.headers.split('\n')),
    body: hasBody(draft.method) ? draft.body : '',
    timeoutSeconds: numberIn(draft.timeoutSeconds) ?? URL_CALL_DEFAULTS.timeoutSeconds,
    retries: numberIn(draft.retries) ?? URL_CALL_DEFAULTS.retries,
  });
  return { name: URL_CALL_WORKFLOW, version: undefined, workflowDef };
}

/** The form's validators. They apply only while the schedule calls a URL. */
export const problemInCall = {
  url(url: string, { starts }: { starts: string }): string | null {
    const problem = starts === 'url' ? problemInUrl(url.trim()) : undefined;
    return problem ? asSentence(problem) : null;
  },
  headers(text: string, { starts }: { starts: string }): string | null {
    try {
      if (starts === 'url') parseHeaders(text.split('\n'));
      return null;
    } catch (error) {
      return asSentence(error instanceof Error ? error.message : String(error));
    }
  },
};
