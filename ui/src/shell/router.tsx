/** Which page each address shows. A page's code is loaded when it is first visited. */

import type { ComponentType, ReactNode } from 'react';
import { createBrowserRouter, Navigate, Outlet, type RouteObject } from 'react-router';
import { basePath } from '../api/base-path.js';
import { useServerInfo } from '../api/permissions.js';
import { Notice } from '../components/notice.js';
import { SchedulesPage } from '../pages/schedules/schedules-page.js';
import { BrokenPage, NotFoundPage } from './dead-ends.js';
import { paths } from './paths.js';
import { Shell } from './shell.js';

function page(path: string, load: () => Promise<ComponentType>): RouteObject {
  return { path, lazy: async () => ({ Component: await load() }) };
}

/** Asks only about a caller who is known, so that an expired token does not discard a form. */
function AdminOnly(): ReactNode {
  const identity = useServerInfo().data?.identity;
  if (!identity || identity.permissions.includes('admin')) return <Outlet />;
  return <Notice tone="warn">Creating and editing schedules needs the admin role.</Notice>;
}

const pages: RouteObject[] = [
  { index: true, Component: SchedulesPage },
  { path: 'schedules', element: <Navigate to={paths.schedules} replace /> },
  {
    Component: AdminOnly,
    children: [
      page('new', async () => (await import('../pages/editor/editor-page.js')).NewSchedulePage),
      page('schedules/:name/edit', async () => (await import('../pages/editor/editor-page.js')).EditSchedulePage),
    ],
  },
  page('schedules/:name', async () => (await import('../pages/schedule/schedule-page.js')).SchedulePage),
  page('runs', async () => (await import('../pages/runs/runs-page.js')).RunsPage),
  page('runs/:id', async () => (await import('../pages/run/run-page.js')).RunPage),
  page('workflows', async () => (await import('../pages/workflows/workflows-page.js')).WorkflowsPage),
  page('alerts', async () => (await import('../pages/alerts/alerts-page.js')).AlertsPage),
  page('load', async () => (await import('../pages/load/load-page.js')).LoadPage),
  page('retention/:tab?', async () => (await import('../pages/retention/retention-page.js')).RetentionPage),
  page('calendars', async () => (await import('../pages/calendars/calendars-page.js')).CalendarsPage),
  { path: '*', Component: NotFoundPage },
];

export const router = createBrowserRouter(
  [{ Component: Shell, HydrateFallback: () => null, children: [{ ErrorBoundary: BrokenPage, children: pages }] }],
  { basename: basePath || '/' },
);
