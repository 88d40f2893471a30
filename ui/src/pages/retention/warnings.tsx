/** The server's warnings, each in a notice. */

import { Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { Notice } from '../../components/notice.js';

export function Warnings({ warnings }: { warnings: readonly string[] }): ReactNode {
  if (warnings.length === 0) return null;
  return (
    <Stack gap="sm">
      {warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
    </Stack>
  );
}
