/** Shows each changed field with its old and its new value. */

import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { isJsonObject, stringifyJson } from '../../api/json.js';
import { countOf, formatTime } from '../../time/format.js';
import classes from './changes.module.css';
import type { Difference } from './differences.js';

const SHOWN_FIELDS = 30;
const SHOWN_CHARACTERS = 400;
const TIMES = /^(schedule(Start|End)Time|pausedUntil|scheduledTime|from|to)$/;

function textOf(path: string, value: unknown, zone: string): string {
  if (typeof value === 'number' && TIMES.test(path)) return `${formatTime(value, zone)} (${zone})`;
  if (path === 'tags' && Array.isArray(value))
    return value
      .filter(isJsonObject)
      .map((tag) => [tag.key, tag.value].filter(Boolean).join(':'))
      .join(', ');
  if (value === undefined) return '';
  return typeof value === 'string' && value !== '' ? value : stringifyJson(value);
}

/** Long values are cut around the first place where they differ. */
function excerpts(texts: string[]): string[] {
  const [before = '', after = ''] = texts;
  let same = 0;
  while (same < before.length && before[same] === after[same]) same++;
  const from = same > SHOWN_CHARACTERS / 2 ? same - SHOWN_CHARACTERS / 4 : 0;
  const to = from + SHOWN_CHARACTERS;
  return texts.map((text) => `${from > 0 ? '…' : ''}${text.slice(from, to)}${text.length > to ? '…' : ''}`);
}

export function DifferenceTable({
  differences,
  zone,
}: {
  differences: readonly Difference[];
  zone: string;
}): ReactNode {
  const hidden = differences.length - SHOWN_FIELDS;
  return (
    <>
      <dl className={classes.differences}>
        {differences.slice(0, SHOWN_FIELDS).map(({ path, before, after }) => {
          const [old, now] = excerpts([before, after].map((value) => textOf(path, value, zone)));
          return (
            <div key={path}>
              <dt>{path}</dt>
              <dd>
                {old && <del>{old}</del>}
                {now && <ins>{now}</ins>}
              </dd>
            </div>
          );
        })}
      </dl>
      {hidden > 0 && <Text c="dimmed">and {countOf(hidden, 'more field')}</Text>}
    </>
  );
}
