/** A warning from the server, with a button that applies its correction. */

import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { Notice } from './notice.js';

interface WarningNoticeProps {
  message: string;
  correction?: { label: string; apply(): void };
  disabled: boolean;
}

export function WarningNotice({ message, correction, disabled }: WarningNoticeProps): ReactNode {
  return (
    <Notice tone="warn">
      <div style={{ overflowWrap: 'anywhere' }}>{message}</div>
      {correction && (
        <Button variant="default" size="compact-sm" mt={6} maw="100%" disabled={disabled} onClick={correction.apply}>
          {correction.label}
        </Button>
      )}
    </Notice>
  );
}
