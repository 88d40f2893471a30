/** Copies a text, such as an id that is shown shortened. */

import { ActionIcon } from '@mantine/core';
import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { announce, announceFailure } from './announce.js';

/** Browsers offer `navigator.clipboard` only over HTTPS and on localhost. */
async function copy(text: string): Promise<void> {
  if (window.isSecureContext) return navigator.clipboard.writeText(text);
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
  };
  document.addEventListener('copy', fill);
  const isCopied = document.execCommand('copy');
  document.removeEventListener('copy', fill);
  if (!isCopied) throw new Error('The browser refused');
}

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
