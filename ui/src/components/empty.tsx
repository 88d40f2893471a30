/** What stands where there is nothing yet, with the step that leads on. */

import { EmptyState } from '@mantine/core';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, action, children }: EmptyProps): ReactNode {
  return (
    <EmptyState
      size="sm"
      vars={() => ({ root: { '--empty-state-indicator-size': '1.5rem' } })}
      py={40}
      px="md"
      variant="light"
      icon={<Icon />}
      title={title}
      description={children}
    >
      {action && <EmptyState.Actions mt="sm">{action}</EmptyState.Actions>}
    </EmptyState>
  );
}
