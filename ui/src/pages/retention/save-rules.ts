/** The rules are saved as one list, so a save first makes sure that nobody has changed the list meanwhile. */

import { notifications } from '@mantine/notifications';
import { answer, api } from '../../api/client.js';
import type { RetentionRule } from '../../api/types.js';

export function fetchRules(): Promise<RetentionRule[]> {
  return answer(api.GET('/api/retention/rules'));
}

export async function saveRules(seen: readonly RetentionRule[], changed: RetentionRule[]): Promise<void> {
  if (JSON.stringify(await fetchRules()) !== JSON.stringify(seen)) {
    throw new Error('The rules have been changed elsewhere meanwhile. Look at them, and make your change again.');
  }
  const { warnings } = await answer(api.PUT('/api/retention/rules', { body: changed }));
  for (const message of warnings) notifications.show({ message, color: 'var(--warn)', autoClose: false });
}
