/** The bar at the top: the sections, the theme and logging out. */

import { ActionIcon, Group, Text, Tooltip, useComputedColorScheme, useMantineColorScheme } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { useMutation } from '@tanstack/react-query';
import { BookOpen, LogOut, Moon, Sun } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'react-router';
import { basePath } from '../api/base-path.js';
import { api } from '../api/client.js';
import { token } from '../api/session.js';
import type { ServerInfo } from '../api/types.js';
import logo from './logo.svg';
import { paths } from './paths.js';
import classes from './shell.module.css';

const SECTIONS = [
  { label: 'Schedules', to: paths.schedules, covers: /^\/($|schedules|new)/ },
  { label: 'Runs', to: paths.runs, covers: /^\/runs/ },
  { label: 'Alerts', to: paths.alerts, covers: /^\/alerts/ },
  { label: 'Workflows', to: paths.workflows, covers: /^\/workflows/ },
  { label: 'Upcoming load', to: paths.load, covers: /^\/load/ },
  { label: 'Retention', to: paths.retention, covers: /^\/retention/ },
  { label: 'Calendars', to: paths.calendars, covers: /^\/calendars/ },
];

const quiet = { variant: 'subtle', color: 'gray', size: 'lg' } as const;

function ThemeButton(): ReactNode {
  const other = useComputedColorScheme() === 'dark' ? 'light' : 'dark';
  const { setColorScheme } = useMantineColorScheme();
  const label = `Switch to the ${other} theme`;
  return (
    <Tooltip label={label}>
      <ActionIcon {...quiet} aria-label={label} onClick={() => setColorScheme(other)}>
        {other === 'dark' ? <Moon size={17} /> : <Sun size={17} />}
      </ActionIcon>
    </Tooltip>
  );
}

function Account({ identity }: { identity: NonNullable<ServerInfo['identity']> }): ReactNode {
  const logOut = useMutation({
    mutationFn: () => api.DELETE('/api/token'),
    meta: { leavesPage: true },
    // Reloads, so that nothing that was read stays in memory.
    onSettled: (_, error) => {
      if (error && token.get())
        return void notifications.show({ color: 'red', title: 'You are still logged in', message: error.message });
      token.set(undefined);
      window.location.reload();
    },
  });
  return (
    <>
      <Text size="xs" mx="xs" maw={220} truncate visibleFrom="sm">
        {identity.name} ({identity.roles.join(', ') || 'no role'})
      </Text>
      {identity.source === 'key' && (
        <Tooltip label="Log out">
          <ActionIcon {...quiet} aria-label="Log out" loading={logOut.isPending} onClick={() => logOut.mutate()}>
            <LogOut size={17} />
          </ActionIcon>
        </Tooltip>
      )}
    </>
  );
}

export function Header({ info }: { info: ServerInfo | undefined }): ReactNode {
  const { pathname } = useLocation();
  return (
    <header className={classes.header}>
      <a className={classes.skip} href="#content">
        Skip to the content
      </a>
      <div className={classes.bar}>
        <Link to={paths.schedules} className={classes.brand}>
          <img src={logo} alt="" width={24} height={24} />
          Downbeat
        </Link>
        <nav aria-label="Sections" className={classes.sections}>
          {SECTIONS.map(({ label, to, covers }) => (
            <Link
              key={to}
              to={to}
              className={classes.section}
              aria-current={covers.test(pathname) ? 'page' : undefined}
            >
              {label}
            </Link>
          ))}
        </nav>
        <Group gap={2} ml="auto">
          {info && (
            <Text size="xs" c="dimmed" mr="xs" visibleFrom="md">
              {info.version} · {info.engine === 'attached' ? 'attached to Conductor' : 'built-in engine'}
            </Text>
          )}
          <Tooltip label="API reference">
            <ActionIcon {...quiet} component="a" href={`${basePath}/swagger-ui`} aria-label="API reference">
              <BookOpen size={17} />
            </ActionIcon>
          </Tooltip>
          <ThemeButton />
          {info?.identity && <Account identity={info.identity} />}
        </Group>
      </div>
    </header>
  );
}
