/** Marks what `apply --owner` manages, and warns that an edit here will not last. Both show nothing without an owner. */

import { Code, Group, Text } from '@mantine/core';
import { GitBranch } from 'lucide-react';
import type { ReactNode } from 'react';
import { Notice } from '../../components/notice.js';

export function ManagedMark({ owner }: { owner: string | undefined }): ReactNode {
  if (!owner) return null;
  return (
    <Group
      component="span"
      gap={3}
      wrap="nowrap"
      c="dimmed"
      title="Its settings come from files, through downbeat apply"
    >
      <GitBranch size={12} aria-hidden />
      <Text span size="xs">
        Managed by {owner}
      </Text>
    </Group>
  );
}

export function ManagedWarning({ owner }: { owner: string | undefined }): ReactNode {
  if (!owner) return null;
  return (
    <Notice tone="warn" title={`Managed by ${owner}`}>
      The next <Code>downbeat apply</Code> by this owner will undo a change made here. Change the files instead.
    </Notice>
  );
}
