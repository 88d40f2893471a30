/** Takes a row out of a list of fields. It lines up with the inputs, below their labels. */

import { ActionIcon } from '@mantine/core';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';

export function RemoveButton({ label, onClick }: { label: string; onClick(): void }): ReactNode {
  return (
    <ActionIcon variant="subtle" color="gray" size="input-sm" mt={23} aria-label={label} onClick={onClick}>
      <X size={16} />
    </ActionIcon>
  );
}
