/** Every change of the rules is previewed. A harmless one is saved at once, and any other waits to be confirmed. */

import { useQueryClient } from '@tanstack/react-query';
import { useState } from 'react';
import { ApiError, asSentence, problemsOf } from '../../api/api-error.js';
import { announce } from '../../components/announce.js';
import type { RuleChange } from './rule-effect.js';
import { previewRules, saveRules } from './save-rules.js';

interface RuleChanges {
  /** The change that waits to be confirmed. */
  pending: RuleChange | undefined;
  propose(change: Omit<RuleChange, 'preview'>): Promise<void>;
  dismiss(): void;
}

/** The API counts rules from 0, and the page from 1. */
function withRuleNumbers(error: unknown): never {
  const problems = problemsOf(error);
  if (problems.length === 0) throw error;
  const sentences = problems.map(({ path, message }) =>
    /^\d/.test(path) ? `Rule ${Number.parseInt(path, 10) + 1}: ${message}` : asSentence(message),
  );
  throw new ApiError(400, sentences.join('. '), problems);
}

export function useRuleChanges(knownWarnings: readonly string[]): RuleChanges {
  const queryClient = useQueryClient();
  const [pending, setPending] = useState<RuleChange>();
  const propose: RuleChanges['propose'] = async (change) => {
    const preview = await previewRules(change.rules).catch(withRuleNumbers);
    const hasNewWarning = preview.warnings.some((warning) => !knownWarnings.includes(warning));
    if (change.removed || preview.newlyDeletable > 0 || preview.incomplete || hasNewWarning) {
      return setPending({ ...change, preview });
    }
    await saveRules(change.stored, change.rules);
    announce('The rules were saved. No stored workflow becomes deletable.');
    // The next change must start from the saved list.
    await queryClient.invalidateQueries({ queryKey: ['rules'] });
  };
  return { pending, propose, dismiss: () => setPending(undefined) };
}
