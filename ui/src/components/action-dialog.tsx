/** Asks before it acts, stays open while it acts, and shows a refusal in place. Render it only while it is open. */

import { Button, Group, Stack } from '@mantine/core';
import type { UseMutationResult } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { problemAt } from '../api/api-error.js';
import { type Permission, useMay } from '../api/permissions.js';
import { Dialog } from './dialog.js';
import { Notice } from './notice.js';
import { onSubmit } from './on-submit.js';
import { useFormFocus } from './use-form-focus.js';

interface ActionDialogProps<Result> {
  title: string;
  confirm: string;
  action: UseMutationResult<Result, Error, void>;
  destructive?: boolean;
  disabled?: boolean;
  /** The fields that show their own problems. */
  fields?: readonly string[];
  size?: string;
  /** For a dialog that is also worth reading. Without this permission it has no button to confirm. */
  needs?: Permission;
  /** Escape and the close button then ask before they discard what was entered. */
  hasChanges?: boolean;
  onClose(): void;
  children: ReactNode;
}

export function ActionDialog<Result>(props: ActionDialogProps<Result>): ReactNode {
  const { title, confirm, action, destructive, disabled, fields = [], size, hasChanges, onClose, children } = props;
  const mayConfirm = useMay(props.needs ?? 'read');
  const focus = useFormFocus(action.error);
  const [isAsking, setAsking] = useState(false);
  const close = (): void => (hasChanges ? setAsking(!isAsking) : onClose());
  const isAtField = fields.some((field) => problemAt(action.error, field));
  return (
    <Dialog title={title} size={size} onClose={close} closeOnClickOutside={false}>
      <form {...focus} onSubmit={onSubmit(() => action.mutate(undefined, { onSuccess: onClose }))}>
        <Stack gap="sm">
          {children}
          {action.error && !isAtField && <Notice tone="bad">{action.error.message}</Notice>}
          {isAsking && (
            <Notice
              tone="warn"
              action={
                <Group gap="xs" wrap="nowrap">
                  <Button variant="default" size="xs" autoFocus onClick={() => setAsking(false)}>
                    Keep editing
                  </Button>
                  <Button color="red" size="xs" onClick={onClose}>
                    Discard
                  </Button>
                </Group>
              }
            >
              Discard your changes?
            </Notice>
          )}
          <Group justify="flex-end" gap="xs" mt="xs">
            <Button variant="default" onClick={onClose}>
              {mayConfirm ? 'Cancel' : 'Close'}
            </Button>
            {mayConfirm && (
              <Button
                type="submit"
                color={destructive ? 'red' : undefined}
                loading={action.isPending}
                disabled={disabled}
              >
                {confirm}
              </Button>
            )}
          </Group>
        </Stack>
      </form>
    </Dialog>
  );
}
