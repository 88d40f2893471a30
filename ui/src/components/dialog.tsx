/** A modal that gives the focus back to what opened it. Render it only while it is open. */

import { Modal, type ModalProps } from '@mantine/core';
import { type ReactNode, useEffect, useState } from 'react';

/** Focuses the opener. If a refresh then removes the opener, as with a deleted row, focuses the main content. */
function returnFocus(opener: HTMLElement): void {
  const check = (): void => {
    if (document.activeElement === opener) return;
    observer.disconnect();
    if (!opener.isConnected && document.activeElement === document.body)
      document.getElementById('content')?.focus({ preventScroll: true });
  };
  const observer = new MutationObserver(check);
  observer.observe(document.body, { childList: true, subtree: true });
  opener.focus();
}

export function Dialog(props: Omit<ModalProps, 'opened' | 'returnFocus'>): ReactNode {
  const [focusedBefore] = useState(() => document.activeElement);
  useEffect(() => {
    // A dialog that replaces another takes over its opener, which has just got the focus back.
    const isUsable = focusedBefore?.isConnected && focusedBefore !== document.body;
    const opener = isUsable ? focusedBefore : document.activeElement;
    return () => (opener instanceof HTMLElement ? returnFocus(opener) : undefined);
  }, [focusedBefore]);
  return <Modal opened returnFocus={false} {...props} />;
}
