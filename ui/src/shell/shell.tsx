/** What stands around every page: the header, word of an outage, and the log-in when it is needed. */

import { Text } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { Activity, type ReactNode, useEffect } from 'react';
import { Outlet, ScrollRestoration } from 'react-router';
import { useServerInfo } from '../api/permissions.js';
import { token } from '../api/session.js';
import { useZoneTable } from '../time/zone-table.js';
import { VIEWER_ZONE } from '../time/zones.js';
import { Header } from './header.js';
import { LogIn } from './log-in.js';
import { ServerNotices } from './server-notices.js';
import classes from './shell.module.css';

export function Shell(): ReactNode {
  const info = useServerInfo({ polls: true });
  const hasZones = useZoneTable(info.data?.zoneData);
  const hasToken = token.use() !== undefined;

  const needsLogIn = info.data?.authentication === true && !hasToken && info.data.identity?.source !== 'proxy';
  useEffect(() => {
    if (needsLogIn) notifications.clean();
  }, [needsLogIn]);
  return (
    <>
      {needsLogIn && <LogIn />}
      {/* Hidden, not removed: a form that was being filled in when the token expired is still there afterwards. */}
      <Activity mode={needsLogIn ? 'hidden' : 'visible'}>
        <Header info={info.data} />
        <main id="content" tabIndex={-1}>
          <div className={classes.notices}>
            <ServerNotices />
          </div>
          <div className={classes.main}>
            {hasZones && <Outlet />}
            <Text size="xs" c="dimmed" ta="center" mt="lg">
              Times are in your zone, {VIEWER_ZONE}, unless another zone is named.
            </Text>
          </div>
        </main>
      </Activity>
      <ScrollRestoration />
    </>
  );
}
