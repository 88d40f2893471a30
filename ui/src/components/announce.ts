/** Brief word of how an action went. */

import { notifications } from '@mantine/notifications';

export function announce(message: string): void {
  notifications.show({ message, color: 'var(--good)', role: 'status' });
}

/** Stays until it is dismissed. */
export function announceFailure({ message }: { message: string }): void {
  notifications.show({ message, color: 'red', autoClose: false });
}
