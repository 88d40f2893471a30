/** A workflow's id as a link to its run. */

import { Anchor } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { paths } from '../shell/paths.js';

/** The short form is the id's end: ids that begin with a time begin alike. */
export function RunLink({ id, short }: { id: string; short?: boolean }): ReactNode {
  return (
    <Anchor
      component={Link}
      to={paths.run(id)}
      ff="monospace"
      fz="xs"
      title={id}
      className={short ? 'nowrap' : undefined}
    >
      {short ? `…${id.slice(-8)}` : id}
    </Anchor>
  );
}
