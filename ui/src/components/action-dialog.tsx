/** Asks before it acts, stays open while it acts, and shows a refusal in place. Render it only while it is open. */

import { Button, Group, Modal, Stack } from '@mantine/core';
import type { UseMutationResult } from '@tanstack/react-query';
import { type ReactNode, useEffect, useState } from 'react';
import { problemAt } from '../api/api-error.js';
import { Notice } from './notice.js';
import { onSubmit } from './on-submit.js';

interface ActionDialogProps<Result> {
  title: string;
  confirm: string;
  action: UseMutationResult<Result, Error, void>;
  destructive?: boolean;
  disabled?: boolean;
  /** The fields that show their own problems. */
  fields?: readonly string[];
  size?: string;
  onClose(): void;
  children: ReactNode;
}

function useFocusReturnOnUnmount(): void {
  const [opener] = useState(() => document.activeElement);
  useEffect(() => () => (opener instanceof HTMLElement ? opener.focus() : undefined), [opener]);
}

export function ActionDialog<Result>(props: ActionDialogProps<Result>): ReactNode {
  const { title, confirm, action, destructive, disabled, fields = [], size, onClose, children } = props;
  useFocusReturnOnUnmount();
  const isAtField = fields.some((field) => problemAt(action.error, field));
  return (
    <Modal opened title={title} size={size} onClose={onClose} returnFocus={false} closeOnClickOutside={false}>
      <form onSubmit={onSubmit(() => action.mutate(undefined, { onSuccess: onClose }))}>
        <Stack gap="sm">
          {children}
          {action.error && !isAtField && <Notice tone="bad">{action.error.message}</Notice>}
          <Group justify="flex-end" gap="xs" mt="xs">
            <Button variant="default" onClick={onClose}>
              Cancel
            </Button>
            <Button
              type="submit"
              color={destructive ? 'red' : undefined}
              loading={action.isPending}
              disabled={disabled}
            >
              {confirm}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
