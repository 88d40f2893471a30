/** Brief word of how an action went. */

import { notifications } from '@mantine/notifications';

export function announce(message: string): void {
  notifications.show({ message, color: 'var(--good)', role: 'status' });
}

/** Stays until it is dismissed or the log-in is shown. A message that is still on show is not repeated. */
export function announceFailure({ message }: { message: string }): void {
  notifications.show({ id: message, message, color: 'red', autoClose: false });
}
