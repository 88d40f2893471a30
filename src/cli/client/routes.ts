/** The paths, under `/api`, that several commands share. */

import { pathTo } from './api.js';

export const RUNS = '/scheduler/runs';
export const SCHEDULES = '/scheduler/schedules';
export const CALENDARS = '/scheduler/calendars';
export const RULES = '/retention/rules';
export const OWNERS = '/changes/owners';
export const WORKFLOW_DEFINITIONS = '/metadata/workflow';
export const TASK_DEFINITIONS = '/metadata/taskdefs';

export const schedulePath = (name: string): string => pathTo(SCHEDULES, name);
