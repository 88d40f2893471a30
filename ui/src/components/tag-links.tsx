/** Tags as `key:value`, each leading to the schedules that carry it. */

import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Tag } from '../api/types.js';
import { paths } from '../shell/paths.js';
import classes from './components.module.css';

export function tagText({ key, value }: Tag): string {
  return value ? `${key}:${value}` : key;
}

export function tagOf(text: string): Tag {
  const [key = '', ...value] = text.split(':');
  return { key, value: value.join(':') };
}

/** For a tag that was just typed: `team: payments` is `team:payments`. */
export function tidyTag(typed: string): string {
  const { key, value = '' } = tagOf(typed);
  return tagText({ key: key.trim(), value: value.trim() });
}

export function tagTexts(tags: readonly Tag[]): string[] {
  return [...new Set(tags.map(tagText))];
}

export function TagLinks({ tags }: { tags: readonly Tag[] }): ReactNode {
  return tagTexts(tags).map((tag) => (
    <Link key={tag} className={classes.tag} to={`${paths.schedules}?${new URLSearchParams({ tag })}`}>
      {tag}
    </Link>
  ));
}
