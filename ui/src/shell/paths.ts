/** The page's own addresses. The server answers each first segment here with the page. */

import { useLocation } from 'react-router';

export const paths = {
  schedules: '/',
  newSchedule: '/new',
  newScheduleOf: (workflow: string): string => `/new?${new URLSearchParams({ workflow })}`,
  newUrlCall: '/new?starts=url',
  copyOfSchedule: (name: string): string => `/new?${new URLSearchParams({ copy: name })}`,
  schedule: (name: string): string => `/schedules/${encodeURIComponent(name)}`,
  editSchedule: (name: string): string => `${paths.schedule(name)}/edit`,
  runs: '/runs',
  run: (workflowId: string): string => `/runs/${encodeURIComponent(workflowId)}`,
  workflows: '/workflows',
  alerts: '/alerts',
  load: '/load',
  retention: '/retention',
  calendars: '/calendars',
};

/** The name or id in the second segment. The router's own parameters would read a literal `%2F` in it as a slash. */
export function useNameInPath(): string {
  return decodeURIComponent(useLocation().pathname.split('/')[2] ?? '');
}
