/** Asks the server what new retention rules would do, since a mistake in them deletes history for good. */

import { rulePreview } from '../../wire/retention.js';
import { type Api, RefusedFields, understand } from '../client/api.js';
import { RULES } from '../client/routes.js';
import { counted } from '../terminal/wording.js';
import type { Findings } from './findings.js';
import type { Change } from './plan.js';

/** Making more workflows deletable needs `--force`. A dry run only says so, and still shows its diff. */
export async function checkRules(
  api: Api,
  changes: readonly Change[],
  { force, dryRun }: { force: boolean; dryRun: boolean },
  findings: Findings,
): Promise<void> {
  const { resource, body } = changes.find((change) => change.resource.kind === 'rules') ?? {};
  if (!resource || !body) return;
  const { entry } = resource;
  try {
    const reply = await api.call('POST', `${RULES}/preview`, { body: body.rules });
    const { newlyDeletable, incomplete, warnings } = understand(rulePreview, reply);
    for (const message of warnings) findings.warn(entry, { path: 'rules', message });
    if (newlyDeletable === 0 && incomplete === undefined) return;
    const caveat = incomplete === undefined ? '' : `, and perhaps more (${incomplete})`;
    const message = `these retention rules make ${counted(newlyDeletable, 'more workflow')} deletable${caveat}`;
    if (force) findings.note(entry, message);
    else if (dryRun) findings.note(entry, `${message}, so applying them needs --force`);
    else findings.conflict(entry, `${message}; pass --force if that is intended`);
  } catch (error) {
    if (!(error instanceof RefusedFields) || error.problems.length === 0) throw error;
    for (const { path, message } of error.problems) findings.error(entry, { path: `rules.${path}`, message });
  }
}
