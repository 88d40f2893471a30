/** Asks before unsaved changes are left behind. */

import { Button, Group, Modal, Text } from '@mantine/core';
import { useWindowEvent } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { useBlocker } from 'react-router';

export function LeaveGuard({ isDirty }: { isDirty: boolean }): ReactNode {
  const blocker = useBlocker(({ currentLocation, nextLocation, historyAction }) => {
    const isSaved = historyAction !== 'POP' && nextLocation.state?.isSaved;
    return isDirty && !isSaved && nextLocation.pathname !== currentLocation.pathname;
  });
  useWindowEvent('beforeunload', (event) => isDirty && event.preventDefault());
  return (
    <Modal opened={blocker.state === 'blocked'} title="Discard your changes?" onClose={() => blocker.reset?.()}>
      <Text>What you have changed in this schedule has not been saved.</Text>
      <Group justify="flex-end" gap="xs" mt="md">
        <Button variant="default" data-autofocus onClick={blocker.reset}>
          Keep editing
        </Button>
        <Button color="red" onClick={blocker.proceed}>
          Discard
        </Button>
      </Group>
    </Modal>
  );
}
