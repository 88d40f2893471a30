/** The permission that each route needs, by its `operationId`. The server does not start if a route has none. */

import type { FastifyRequest } from 'fastify';
import { Refusal, StartupError } from '../../common/errors.js';
import { type Permission, ROLES_WITH } from '../../wire/access.js';
import type { Api } from '../api.js';
import { isPageRoute } from '../exposure.js';

/** `open` needs no credentials, and `logged-in` needs any. */
export type Access = Permission | 'logged-in' | 'open';

const OPERATIONS: Record<Exclude<Access, 'open'>, string> = {
  'logged-in': 'getVersion logOut',
  read: `
    getSchedule getAllSchedules searchSchedules getOverview getSchedulesByTag getTagsInUse getScheduleTags
    getNextExecutionTimes previewSchedule getNextFewSchedules getUpcomingLoad getSchedulesOfMinute
    searchExecutions getScheduleExecutions listRuns getRun getScheduleStats getSchedulesNeedingAttention
    getBackfills getBackfill getCalendars getCalendar

    listWorkflowDefs listLatestWorkflowDefs getWorkflowDef listWorkflowNames listWorkflowNamesAndVersions
    listWorkflowVersions validateWorkflowDef listTaskDefs getTaskDef getWorkflowDefTags getTaskDefTags

    getWorkflow getWorkflowStatus searchWorkflows listRunningWorkflows getCorrelatedWorkflows getManyCorrelatedWorkflows
    getTask getTaskLogs getQueueSizes getQueueSize getAllQueueSizes getPollData getAllPollData
    getWorkflowTasks getWorkflows getAllQueueDetails

    getRetention searchAudit listPasses getPass getRetentionRules listHolds
    listLegalHolds getLegalHold getArchivedWorkflow verifyArchive getWorkflowRetention previewRetentionRules

    searchChanges getOwners

    listAlerts listAlertChannels

    getMetrics getWarnings getDoctorReport`,
  work: `
    pollTask pollTasks updateTask updateTaskAndPoll updateTaskByReference updateTaskByReferenceAndGetWorkflow addTaskLog
    startWorkflow startWorkflowByName executeWorkflow`,
  operate: `
    pauseSchedule pauseScheduleWithGet pauseSchedules resumeSchedule resumeScheduleWithGet resumeSchedules
    pauseFiring resumeFiring runSchedule rerunSlot cancelWaitingSlot startBackfill cancelBackfill

    pauseWorkflow pauseWorkflows resumeWorkflow resumeWorkflows retryWorkflow retryWorkflows
    restartWorkflow restartWorkflows rerunWorkflow terminateWorkflow terminateWorkflows

    placeHold saveLegalHold stopPass

    closeAlert testAlertChannel`,
  admin: `
    saveSchedule saveSchedules deleteSchedule deleteSchedules setScheduleTags deleteScheduleTags
    saveCalendar deleteCalendar requeueRecords

    createWorkflowDef saveWorkflowDefs deleteWorkflowDef saveTaskDefs updateTaskDef deleteTaskDef
    setWorkflowDefTags addWorkflowDefTag deleteWorkflowDefTag setTaskDefTags addTaskDefTag deleteTaskDefTag
    skipTask decideWorkflow testWorkflow

    startPass resumeCleaner saveRetentionRules releaseHold releaseLegalHold eraseWorkflows
    removeWorkflow removeWorkflows terminateAndRemoveWorkflow terminateAndRemoveWorkflows

    claimResources disownResource rollBackSchedule setJitter`,
};

const ACCESS_BY_OPERATION = new Map(
  (['logged-in', 'read', 'work', 'operate', 'admin'] as const).flatMap((access) =>
    OPERATIONS[access]
      .trim()
      .split(/\s+/)
      .map((operationId) => [operationId, access] as const),
  ),
);

interface Route {
  method: string | string[];
  url?: string;
  schema?: { operationId?: string };
  config?: { open?: boolean };
}

export function accessOf({ method, url, schema, config }: Route): Access | undefined {
  if (config?.open || [method].flat().every((one) => isPageRoute(one, url))) return 'open';
  return ACCESS_BY_OPERATION.get(schema?.operationId ?? '');
}

/** Call it before any route is registered. It applies with credentials off too, so an omission shows at once. */
export function requireDeclaredPermissions(api: Api): void {
  api.addHook('onRoute', (route) => {
    if (route.config?.permissionOf || accessOf(route)) return;
    const name = route.schema?.operationId ?? 'its operationId';
    throw new StartupError(`${route.method} ${route.url} has no permission. Add ${name} to http/auth/permissions.ts.`);
  });
}

/** Always true while credentials are off. */
export function may({ identity }: FastifyRequest, permission: Permission): boolean {
  return identity === undefined || identity.permissions.includes(permission);
}

/** Throws a 403 that names the role needed. */
export function requirePermission(request: FastifyRequest, permission: Permission, action = 'This request'): void {
  const { identity } = request;
  if (!identity || may(request, permission)) return;
  const who = `${identity.source === 'key' ? 'key' : 'user'} "${identity.name}"`;
  const has = identity.roles.length === 0 ? 'no role' : `the role ${identity.roles.join(' and ')}`;
  throw new Refusal(403, `${action} needs the role ${ROLES_WITH[permission].join(' or ')}, and ${who} has ${has}`);
}
