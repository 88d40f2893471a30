/** A workflow's id as a link to its run. A shortened id has a button that copies all of it. */

import { Anchor } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { paths } from '../shell/paths.js';
import { CopyButton } from './copy-button.js';

/** The short form is the id's end: ids that begin with a time begin alike. */
export function RunLink({ id, short }: { id: string; short?: boolean }): ReactNode {
  const link = (
    <Anchor component={Link} to={paths.run(id)} ff="monospace" fz="xs" title={id}>
      {short ? `…${id.slice(-8)}` : id}
    </Anchor>
  );
  if (!short) return link;
  return (
    <span className="nowrap">
      {link} <CopyButton text={id} label="Copy the full id" />
    </span>
  );
}
