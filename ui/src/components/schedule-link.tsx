/** A schedule's name as a link to its page. */

import { Anchor, type AnchorProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { paths } from '../shell/paths.js';

export function ScheduleLink({ name, ...look }: { name: string } & AnchorProps): ReactNode {
  return (
    <Anchor component={Link} to={paths.schedule(name)} {...look}>
      {name}
    </Anchor>
  );
}
