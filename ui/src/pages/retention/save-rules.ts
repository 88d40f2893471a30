/** The rules are saved as one list, and only if nobody has changed the list since it was read. */

import { hasStatus } from '../../api/api-error.js';
import { answer, api } from '../../api/client.js';
import type { components } from '../../api/schema.js';
import type { RetentionRule } from '../../api/types.js';

export type RulePreview = components['schemas']['RulePreview'];

export interface StoredRules {
  rules: RetentionRule[];
  etag: string | undefined;
}

export async function fetchRules(): Promise<StoredRules> {
  const call = api.GET('/api/retention/rules');
  return { rules: await answer(call), etag: (await call).response.headers.get('etag') ?? undefined };
}

export function previewRules(rules: RetentionRule[]): Promise<RulePreview> {
  return answer(api.POST('/api/retention/rules/preview', { body: rules }));
}

export async function saveRules({ etag }: StoredRules, rules: RetentionRule[]): Promise<void> {
  try {
    await answer(api.PUT('/api/retention/rules', { params: { header: { 'if-match': etag } }, body: rules }));
  } catch (error) {
    if (!hasStatus(error, 412)) throw error;
    throw new Error('The rules have been changed elsewhere meanwhile. Look at them, and make your change again.');
  }
}
