/** The pages for an address that leads nowhere, and for a page that broke. */

import { Button } from '@mantine/core';
import { SearchX, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useRouteError } from 'react-router';
import { Empty } from '../components/empty.js';
import { Page } from '../components/page.js';
import { Panel } from '../components/panel.js';
import { paths } from './paths.js';

export function NotFoundPage({ children = 'There is no page at this address.' }: { children?: ReactNode }): ReactNode {
  const back = (
    <Button component={Link} to={paths.schedules} variant="default">
      Go to the schedules
    </Button>
  );
  return (
    <Page title="Not found">
      <Panel>
        <Empty icon={SearchX} title="Nothing here" action={back}>
          {children}
        </Empty>
      </Panel>
    </Page>
  );
}

export function BrokenPage(): ReactNode {
  const error = useRouteError();
  const reload = <Button onClick={() => window.location.reload()}>Reload</Button>;
  return (
    <Page title="Something went wrong">
      <Panel>
        <Empty icon={TriangleAlert} title="This page could not be shown" action={reload}>
          The server may be down, or may have been upgraded. {error instanceof Error && error.message}
        </Empty>
      </Panel>
    </Page>
  );
}
