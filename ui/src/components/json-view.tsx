/** Users' JSON or text, with a button that copies all of it. */

import { ActionIcon, CopyButton, Group, Stack, Text } from '@mantine/core';
import { Check, Copy } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { stringifyJson } from '../api/json.js';
import { formatNumber } from '../time/format.js';
import classes from './components.module.css';

/** Laying out megabytes of text would freeze the page. */
const SHOWN_CHARACTERS = 100_000;

export function JsonView({ label, value }: { label: string; value: unknown }): ReactNode {
  const text = useMemo(() => stringifyJson(value ?? {}, 2), [value]);
  return <TextView label={label} text={text} />;
}

export function TextView({ label, text }: { label: string; text: string }): ReactNode {
  const hidden = text.length - SHOWN_CHARACTERS;
  return (
    <Stack gap={4}>
      <Group justify="space-between">
        <Text c="dimmed">{label}</Text>
        <CopyButton value={text}>
          {({ copied, copy }) => (
            <ActionIcon variant="subtle" color="gray" size={24} aria-label={`Copy: ${label}`} onClick={copy}>
              {copied ? <Check size={14} /> : <Copy size={14} />}
            </ActionIcon>
          )}
        </CopyButton>
      </Group>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <pre className={classes.json} tabIndex={0}>
        {text.slice(0, SHOWN_CHARACTERS)}
        {hidden > 0 && `\n… and ${formatNumber(hidden)} more characters; copy it to get them all`}
      </pre>
    </Stack>
  );
}
