/** Copies a text, such as an id that is shown shortened. */

import { ActionIcon } from '@mantine/core';
import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { announce, announceFailure } from './announce.js';

/** Browsers offer `navigator.clipboard` only over HTTPS and on localhost, and may refuse it even there. */
async function copyByCommand(text: string): Promise<void> {
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
  };
  document.addEventListener('copy', fill);
  const isCopied = document.execCommand('copy');
  document.removeEventListener('copy', fill);
  if (!isCopied) throw new Error('The browser refused');
}

const copy = (text: string): Promise<void> =>
  window.isSecureContext ? navigator.clipboard.writeText(text).catch(() => copyByCommand(text)) : copyByCommand(text);

export function CopyButton({ text, label }: { text: string; label: string }): ReactNode {
  const onClick = (): Promise<void> =>
    copy(text).then(
      () => announce(`Copied ${text}`),
      () => announceFailure({ message: `The browser did not allow copying. Copy it from here: ${text}` }),
    );
  return (
    <ActionIcon
      variant="subtle"
      color="gray"
      size="sm"
      aria-label={label}
      title={label}
      onClick={onClick}
      style={{ verticalAlign: 'middle' }}
    >
      <Copy size={13} />
    </ActionIcon>
  );
}
