/** A modal that gives the focus back to what opened it. Render it only while it is open. */

import { Modal, type ModalProps } from '@mantine/core';
import { type ReactNode, useEffect, useState } from 'react';

export function Dialog(props: Omit<ModalProps, 'opened' | 'returnFocus'>): ReactNode {
  const [focusedBefore] = useState(() => document.activeElement);
  useEffect(() => {
    // A dialog that replaces another takes over its opener, which has just got the focus back.
    const isUsable = focusedBefore?.isConnected && focusedBefore !== document.body;
    const opener = isUsable ? focusedBefore : document.activeElement;
    return () => (opener instanceof HTMLElement ? opener.focus() : undefined);
  }, [focusedBefore]);
  return <Modal opened returnFocus={false} {...props} />;
}
