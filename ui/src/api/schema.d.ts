/** Generated from the OpenAPI spec by `npm run ui:types`. Do not edit. */

export interface paths {
    "/api/alerts": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Alerts, newest first, with the state of their delivery */
        get: operations["listAlerts"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/alerts/channels": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The alert channels */
        get: operations["listAlertChannels"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/alerts/channels/{name}/test": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Send a test message to a channel, and report whether it was accepted */
        post: operations["testAlertChannel"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/alerts/{id}/close": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Close an alert without waiting for a successful run */
        post: operations["closeAlert"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/changes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Who changed what, newest first */
        get: operations["searchChanges"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/changes/owners": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Who manages each definition and the retention rules with `apply --owner` */
        get: operations["getOwners"];
        /** Mark definitions or the retention rules as managed by an owner, all or none */
        put: operations["claimResources"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/health": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Whether every part works */
        get: operations["getApiHealth"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/info": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The version, the engine, the time zone data, and whether a token is needed */
        get: operations["getInfo"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/metadata/workflow": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Every version of every workflow definition */
        get: operations["listWorkflowDefs"];
        /** Create or replace workflow definitions, all or none */
        put: operations["saveWorkflowDefs"];
        /** Create a workflow definition; 409 if that version exists, unless `overwrite` is set */
        post: operations["createWorkflowDef"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/retention": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The cleaner's settings, its next and last run, and the backlog by age */
        get: operations["getRetention"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/retention/archive/{workflowId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Reads a deleted workflow from the archive. Answers 410 if it was erased */
        get: operations["getArchivedWorkflow"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/retention/audit": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** What was deleted, when and why; newest first */
        get: operations["searchAudit"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/retention/erasures": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Deletes finished workflows without archiving them, and clears their data from the other tables */
        post: operations["eraseWorkflows"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/retention/holds": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The holds, newest first */
        get: operations["listHolds"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/retention/holds/{workflowId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /** Keeps a workflow and its family from being deleted */
        put: operations["placeHold"];
        post?: never;
        /** Releases a hold */
        delete: operations["releaseHold"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/retention/legal-holds": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Lists the named holds, by name */
        get: operations["listLegalHolds"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/retention/legal-holds/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Gets a named hold */
        get: operations["getLegalHold"];
        /**
         * Keeps every workflow that matches all the conditions, including those that start later
         * @description Replaces a hold of the same name. With `If-None-Match: *` it answers 412 instead.
         */
        put: operations["saveLegalHold"];
        post?: never;
        /** Releases a named hold */
        delete: operations["releaseLegalHold"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/retention/rules": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The rules, in order */
        get: operations["getRetentionRules"];
        /** Replaces the rules. The first that matches a workflow wins */
        put: operations["saveRetentionRules"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/retention/rules/preview": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Counts the stored workflows that these rules would make deletable. Saves nothing */
        post: operations["previewRetentionRules"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/retention/runs": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Reports of passes, newest first */
        get: operations["listPasses"];
        put?: never;
        /** Starts a pass of the cleaner, or a dry run */
        post: operations["startPass"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/retention/runs/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The report of one pass, with its progress while it runs */
        get: operations["getPass"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/retention/runs/{id}/stop": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Stops a pass or a dry run after the deletions under way
         * @description Answers 202 when the pass runs on another node and has not stopped yet. A pass that has ended stays as it is.
         */
        post: operations["stopPass"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/retention/workflows/{workflowId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A workflow's holds, its rule, and when it expires */
        get: operations["getWorkflowRetention"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/scheduler/attention": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Schedules whose last run failed, that are blocked, or that paused themselves */
        get: operations["getSchedulesNeedingAttention"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/scheduler/bulk/delete": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Delete many schedules */
        post: operations["deleteSchedules"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/scheduler/bulk/jitter": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /** Set `policy.jitterMaxMs` on many schedules, to spread their starts */
        put: operations["setJitter"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/scheduler/bulk/pause": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /** Pause many schedules */
        put: operations["pauseSchedules"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/scheduler/bulk/resume": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /** Resume many schedules */
        put: operations["resumeSchedules"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/scheduler/calendars": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** All calendars */
        get: operations["getCalendars"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/scheduler/calendars/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** One calendar */
        get: operations["getCalendar"];
        /** Create or replace a calendar */
        put: operations["saveCalendar"];
        post?: never;
        /** Delete a calendar that no schedule uses */
        delete: operations["deleteCalendar"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/scheduler/load": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Starts per minute over all schedules; the next day by default */
        get: operations["getUpcomingLoad"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/scheduler/load/schedules": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** All schedules that start in one minute, by name */
        get: operations["getSchedulesOfMinute"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/scheduler/overview": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A page of schedules, with their tags and last outcomes */
        get: operations["getOverview"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/scheduler/preview": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** The description, next slots and warnings of a schedule, without saving it */
        post: operations["previewSchedule"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/scheduler/runs": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Runs, waiting slots and skips of all schedules, newest slot first */
        get: operations["listRuns"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/scheduler/schedules": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** All schedules, or those of one workflow */
        get: operations["getAllSchedules"];
        put?: never;
        /**
         * Create or replace a schedule
         * @description With `owner`, the body is the whole truth: an omitted policy, tags or pause by that owner is removed.
         */
        post: operations["saveSchedule"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/scheduler/schedules/search": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A page of schedules */
        get: operations["searchSchedules"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/scheduler/schedules/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** One schedule */
        get: operations["getSchedule"];
        put?: never;
        post?: never;
        /** Delete a schedule; its history stays */
        delete: operations["deleteSchedule"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/scheduler/schedules/{name}/backfill": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A schedule's backfills, newest first */
        get: operations["getBackfills"];
        put?: never;
        /** Run the slots of a past range, or count them in a dry run */
        post: operations["startBackfill"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/scheduler/schedules/{name}/backfill/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A backfill's progress */
        get: operations["getBackfill"];
        put?: never;
        post?: never;
        /** Cancel a backfill. Runs that have started continue */
        delete: operations["cancelBackfill"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/scheduler/schedules/{name}/next-execution-times": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The slots at which a schedule will start */
        get: operations["getNextExecutionTimes"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/scheduler/schedules/{name}/pause": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Pause a schedule, optionally with a reason and an end time
         * @deprecated
         */
        get: operations["pauseScheduleWithGet"];
        /** Pause a schedule, optionally with a reason and an end time */
        put: operations["pauseSchedule"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/scheduler/schedules/{name}/rerun": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Run a past slot again, with the same scheduledTime */
        post: operations["rerunSlot"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/scheduler/schedules/{name}/resume": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Resume a schedule, from its next future slot
         * @deprecated
         */
        get: operations["resumeScheduleWithGet"];
        /** Resume a schedule, from its next future slot */
        put: operations["resumeSchedule"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/scheduler/schedules/{name}/rollback": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Restore the settings and tags of an earlier revision, also of a deleted schedule */
        post: operations["rollBackSchedule"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/scheduler/schedules/{name}/run": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Run a schedule now, even if it is paused. Its policy applies */
        post: operations["runSchedule"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/scheduler/schedules/{name}/stats": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A schedule's outcomes and durations, in total and by day */
        get: operations["getScheduleStats"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/scheduler/schedules/{name}/waiting/{executionId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Cancel a slot that waits to start; it is recorded as skipped */
        delete: operations["cancelWaitingSlot"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/scheduler/tags": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** All tags that are in use on schedules */
        get: operations["getTagsInUse"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/scheduler/warnings": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** The warnings that saving these schedules and definitions would give. Nothing is saved */
        post: operations["getWarnings"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/tasks/{taskId}/log": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A task's log, oldest line first */
        get: operations["getTaskLogs"];
        put?: never;
        /** Add a line to a task's log */
        post: operations["addTaskLog"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/token": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Exchange a key for a token, to send in X-Authorization; 404 when credentials are off */
        post: operations["generateToken"];
        /** End the token of this request, on every node */
        delete: operations["logOut"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/workflow/search": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Search workflows; newest first unless sorted otherwise */
        get: operations["searchWorkflows"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/workflow/{workflowId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A workflow, with its tasks */
        get: operations["getWorkflow"];
        put?: never;
        post?: never;
        /** Terminate a workflow and its sub-workflows */
        delete: operations["terminateWorkflow"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/workflow/{workflowId}/restart": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Discard the tasks of an ended workflow, and run it again */
        post: operations["restartWorkflow"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/workflow/{workflowId}/retry": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Give each failed or cancelled task one more attempt */
        post: operations["retryWorkflow"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/zones": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The names of the time zones, and their offsets from 2010 to 2099 */
        get: operations["getZones"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        Alert: {
            id: string;
            /** @enum {string} */
            type: "run-failed" | "deadline-missed" | "schedule-blocked" | "start-failed" | "slots-missed" | "schedule-paused" | "cleanup-failed" | "clock-stepped" | "recovered";
            /** @enum {string} */
            state: "open" | "closed";
            scheduleName?: string;
            workflowId?: string;
            message: string;
            details: {
                [key: string]: string | number | string[];
            };
            /** @description The run or the schedule, on the web page. */
            url: string;
            occurrences: number;
            firstTime: number;
            lastTime: number;
            closedTime?: number;
            /** @enum {string} */
            closedBy?: "success" | "request" | "schedule-deleted" | "time";
            /** @description The latest message to each channel. Empty when no channel receives it. */
            deliveries: components["schemas"]["AlertDelivery"][];
        };
        AlertChannel: {
            name: string;
            /** @enum {string} */
            type: "webhook" | "slack" | "pagerduty";
            tags: string[];
            /** @description Whether it receives the alerts that no channel claims. */
            catchAll: boolean;
            /** @description Messages that wait to be delivered. */
            pending: number;
            /** @description Why the last attempt failed, if it did. */
            error?: string;
        };
        AlertDelivery: {
            channel: string;
            /** @enum {string} */
            kind: "first" | "reminder" | "resolve";
            /** @enum {string} */
            state: "pending" | "delivered" | "failed";
            attempts: number;
            /** @description When it was delivered or given up. While it is pending, when it was queued. */
            time: number;
            /** @description Why the last attempt failed. */
            error?: string;
        };
        AlertPage: {
            results: components["schemas"]["Alert"][];
            next?: number;
        };
        AppliedHold: {
            /** @description Absent for a hold that was placed under /api/retention/holds */
            name?: string;
            /** @description The member of the family that the hold matches */
            workflowId: string;
            reason: string;
            createTime: number;
            createdBy: string;
        };
        /** @description The workflow as GET /api/workflow/{workflowId} showed it. A task that had a log has it in `logs`. */
        ArchivedWorkflow: {
            /** @description The audit entry of its deletion */
            archived: components["schemas"]["AuditEntry"];
        } & {
            [key: string]: unknown;
        };
        AuditEntry: {
            /** @description Counts up with each deletion */
            id: number;
            workflowId: string;
            workflowName: string;
            correlationId?: string;
            /** @description The schedule that started it */
            schedule?: string;
            status: string;
            endTime: number;
            /** @description The topmost workflow that was deleted with it, or itself */
            rootWorkflowId: string;
            deletedAt: number;
            /** @enum {string} */
            by: "cleaner" | "request" | "erasure";
            /** @description The key id that asked for the delete or the pass; empty if there is none */
            actor: string;
            /** @description That caller's IP address */
            address?: string;
            /** @description The id of the pass, or of the erasure */
            passId?: string;
            /** @description The reason given for an erasure */
            reason?: string;
            /** @description The rule under which it had expired, in words */
            rule?: string;
            /** @description The file that holds its copy */
            archive?: string;
            /** @description The SHA-256 of that file, in hex */
            archiveSha256?: string;
        };
        Backfill: {
            /** @description Absent for a dry run. */
            id?: string;
            scheduleName: string;
            from: number;
            to: number;
            /** @enum {string} */
            state: "DRY_RUN" | "RUNNING" | "COMPLETED" | "CANCELLED";
            /** @description The slots to run: those in the range, less what a calendar or `onlyMissing` leaves out. */
            slots: number;
            started: number;
            /** @description Skipped by a policy, or cancelled one by one. */
            skipped: number;
            remaining: number;
            onlyMissing?: boolean;
            /**
             * @description The backfill's own rule, or else the schedule's.
             * @enum {string}
             */
            overlap?: "allow" | "skip" | "buffer-one" | "buffer-all" | "terminate-previous";
            /** @description The slots in the range that had been started before, whatever their outcome. */
            alreadyRan?: number;
            alreadySucceeded?: number;
            /** @description With `onlyMissing`: the slots that it does not run. `beforeHistory` are older than the complete history. */
            leftOut?: {
                succeeded: number;
                running: number;
                waiting: number;
                unknown: number;
                beforeHistory: number;
            };
            /**
             * @description In the reply to a start or a dry run: what the overlap rule will do.
             * @enum {string}
             */
            overlapEffect?: "none" | "queues" | "skips" | "terminates";
            /** @description The same in words, unless the effect is `none`. */
            overlapNote?: string;
            /** @description What has become of its slots, as far as the history still has them. */
            outcomes?: components["schemas"]["OutcomeCounts"];
            createTime: number;
        };
        Backlog: {
            countedAt: number;
            /** @description Finished workflows */
            total: number;
            /** @description Those old enough to be looked at; rules, holds and families may keep some */
            pastCutOff: number;
            /** @description The index cannot count them all, so the true numbers may be higher */
            atLeast?: boolean;
            /** @description By age, youngest first. The last has no `toDays`, and the cut-off is always an edge */
            buckets: {
                fromDays: number;
                toDays?: number;
                count: number;
                pastCutOff: boolean;
            }[];
        };
        BulkReply: {
            bulkSuccessfulResults: string[];
            bulkErrorResults: {
                [key: string]: string;
            };
        };
        Calendar: {
            name: string;
            description?: string;
            weekdays?: ("SUN" | "MON" | "TUE" | "WED" | "THU" | "FRI" | "SAT")[];
            dates: string[];
            /** @description The names of some of `dates`, by date. */
            names?: {
                [key: string]: string;
            };
            ranges: {
                from: string;
                to: string;
                name?: string;
            }[];
            /** @description Only in lists with `withRevision=true`. Elsewhere it is the `ETag` header. */
            revision?: number;
            /** @description The owner that manages it with `apply --owner`. */
            managedBy?: string;
            /** @description Why the stored row cannot be read. Save over it. */
            unreadable?: string;
        };
        ChangeEntry: {
            id: number;
            time: number;
            /** @description Who asked. Empty when credentials are off; `downbeat` for an automatic change. */
            actor: string;
            /** @description The client's IP address. */
            address?: string;
            /**
             * @description `scheduler` is the pause of all firing; `workflow` and `task` are definitions.
             * @enum {string}
             */
            kind: "schedule" | "calendar" | "scheduler" | "rules" | "hold" | "legal-hold" | "workflow" | "task";
            name: string;
            /** @enum {string} */
            action: "create" | "update" | "delete" | "pause" | "resume" | "tags" | "owner" | "rollback" | "run" | "rerun" | "backfill" | "cancel-backfill" | "cancel-slot";
            /** @description The revision that this change made, for a schedule, a calendar or the rules. */
            revision?: number;
            /** @description Absent when it did not exist before. */
            before?: unknown;
            /** @description Absent when it was deleted. For a run or a backfill, what was requested. */
            after?: unknown;
        };
        ErasureReport: {
            /** @description The `passId` of its audit entries */
            id: string;
            dryRun: boolean;
            /** @description Stored workflows that were deleted */
            erased: number;
            /** @description In a dry run, those that would be */
            wouldErase: number;
            /** @description Workflows that were gone already, and whose remaining data is cleared */
            deletedEarlier: number;
            /** @description The first 1,000 of both */
            workflowIds: string[];
            /** @description Schedule records whose input is cleared */
            recordsCleared: number;
            /** @description What may still hold the data: the first 1,000 of each kind */
            notReached: {
                /** @enum {string} */
                kind: "running" | "held" | "polled" | "changed" | "failed" | "not-found" | "parent" | "archive-file" | "schedule" | "change-log";
                /** @description A workflow's id, a file, a schedule's name, or a change-log entry's id */
                id: string;
                message: string;
            }[];
            notReachedByKind: {
                [key: string]: number;
            };
            /** @description It stopped at the limit of one request. Repeat the request to erase the rest */
            more: boolean;
            warnings: string[];
        };
        Error: {
            status: number;
            message: string;
            retryable: boolean;
            error?: string;
            validationErrors?: {
                path: string;
                message: string;
            }[];
        };
        Health: {
            healthy: boolean;
            healthResults: {
                name: string;
                healthy: boolean;
                stuck?: boolean;
                errorMessage?: string;
                /** @description Something to put right, although the part works */
                warning?: string;
                details?: {
                    [key: string]: string | number | boolean;
                };
            }[];
        };
        Hold: {
            workflowId: string;
            workflowName: string;
            reason: string;
            createTime: number;
            createdBy: string;
        };
        Identity: {
            /** @description The key id, or the user that the proxy named */
            name: string;
            /** @enum {string} */
            source: "key" | "proxy";
            roles: ("viewer" | "worker" | "operator" | "admin")[];
            permissions: ("read" | "work" | "operate" | "admin")[];
        };
        LegalHold: {
            name: string;
            reason: string;
            workflowIds?: string[];
            correlationId?: string;
            workflow?: string;
            schedule?: string;
            from?: number;
            to?: number;
            createTime: number;
            createdBy: string;
        };
        OutcomeCounts: {
            [key: string]: number;
        };
        OwnedResourceInput: {
            /** @enum {string} */
            kind: "workflow" | "task" | "rules";
            name: string;
        };
        Ownership: {
            /** @enum {string} */
            kind: "workflow" | "task" | "rules";
            name: string;
            owner: string;
        };
        PassReport: {
            id: string;
            /** @enum {string} */
            state: "RUNNING" | "COMPLETED" | "PARTIAL" | "FAILED" | "STOPPED" | "INTERRUPTED";
            dryRun: boolean;
            /** @enum {string} */
            trigger: "cron" | "request";
            actor: string;
            address?: string;
            /** @description The id of the dry run that it confirms */
            confirms?: string;
            /** @description The same for passes under the same rules and settings */
            fingerprint?: string;
            startTime: number;
            endTime?: number;
            /** @description The time at which ages are measured, if it is not `startTime` */
            asOf?: number;
            /** @description Only workflows that ended by this time are examined */
            cutOff: number;
            /** @description Candidates examined so far */
            examined: number;
            /** @description An estimate of how many candidates there are, for showing progress */
            expected?: number;
            deleted: number;
            wouldDelete: number;
            kept: number;
            failed: number;
            /** @description Listed by the index, but no longer in the store */
            missing: number;
            /** @description Entries of deleted workflows that Conductor's index still lists. Absent when there are none */
            leftInIndex?: {
                workflows: number;
                tasks: number;
            };
            keptByReason: {
                [key: string]: number;
            };
            /** @description The first 1,000 workflow names */
            byWorkflow: {
                workflowName: string;
                deleted: number;
                wouldDelete: number;
                kept: number;
                failed: number;
            }[];
            /** @description The first 20 workflows that stayed, for each reason */
            examples: {
                workflowId: string;
                workflowName?: string;
                /** @enum {string} */
                reason: "running" | "held" | "young" | "latest" | "family-running" | "family-held" | "family-young" | "family-latest" | "changed" | "unconfirmed" | "index-only" | "family-index-only" | "failed" | "missing";
                message: string;
            }[];
            /** @description A bucket reached `max-iterations-per-day`; the next pass goes on from there */
            capped: boolean;
            /** @description What this pass could not see, in sentences */
            outOfReach: string[];
            warnings?: string[];
            /** @description Why it ended early */
            error?: string;
        };
        Policy: {
            /** @enum {string} */
            overlap?: "allow" | "skip" | "buffer-one" | "buffer-all" | "terminate-previous";
            catchUpWindow?: number | string;
            /** @enum {string} */
            daylightSaving?: "wall-clock" | "once";
            jitterMaxMs?: number;
            excludeCalendars?: string[];
            /**
             * @description Skips a slot on an excluded day, or moves it to the next or previous allowed day.
             * @enum {string}
             */
            onExcluded?: "skip" | "next" | "previous";
            /** @description Dates to add to the input of each run, by name. */
            inputs?: {
                [key: string]: {
                    /** @enum {string} */
                    from: "slot" | "previous-slot" | "last-success";
                    add?: string;
                    /**
                     * @description Applied after `add`.
                     * @enum {string}
                     */
                    startOf?: "minute" | "hour" | "day" | "week" | "month" | "quarter" | "year";
                    /** @description iso (default), epoch-ms, epoch-s, or a pattern such as yyyy-MM-dd. */
                    format?: string;
                };
            };
            pauseAfterFailures?: number;
            succeedWithin?: number | string;
            alertChannels?: string[];
            maxRuns?: number;
            /** @description Terminates a run that lasts longer. Its outcome is timed-out. */
            timeout?: number | string;
            /** @description At most `limit` runs of the group's schedules go at once. Other slots wait, oldest first. */
            concurrency?: {
                group: string;
                limit: number;
            };
            dependsOn?: {
                schedule: string;
                timeout?: number | string;
            }[];
        };
        PolicyInput: {
            /** @enum {string} */
            overlap?: "allow" | "skip" | "buffer-one" | "buffer-all" | "terminate-previous";
            catchUpWindow?: number | string;
            /** @enum {string} */
            daylightSaving?: "wall-clock" | "once";
            jitterMaxMs?: number;
            excludeCalendars?: string[];
            /**
             * @description Skips a slot on an excluded day, or moves it to the next or previous allowed day.
             * @enum {string}
             */
            onExcluded?: "skip" | "next" | "previous";
            /** @description Dates to add to the input of each run, by name. */
            inputs?: {
                [key: string]: {
                    /** @enum {string} */
                    from: "slot" | "previous-slot" | "last-success";
                    add?: string;
                    /**
                     * @description Applied after `add`.
                     * @enum {string}
                     */
                    startOf?: "minute" | "hour" | "day" | "week" | "month" | "quarter" | "year";
                    /** @description iso (default), epoch-ms, epoch-s, or a pattern such as yyyy-MM-dd. */
                    format?: string;
                };
            };
            pauseAfterFailures?: number;
            succeedWithin?: number | string;
            alertChannels?: string[];
            maxRuns?: number;
            /** @description Terminates a run that lasts longer. Its outcome is timed-out. */
            timeout?: number | string;
            /** @description At most `limit` runs of the group's schedules go at once. Other slots wait, oldest first. */
            concurrency?: {
                group: string;
                limit: number;
            };
            dependsOn?: {
                schedule: string;
                timeout?: number | string;
            }[];
        };
        Preview: {
            description: string;
            times: number[];
            /** @description One for each of `times`, with `policy.onExcluded` or `policy.inputs`. */
            slots?: {
                /** @description The original slot, which differs from its time when a calendar moves it. */
                scheduledTime: number;
                /** @description The values of `policy.inputs`, if every earlier run succeeds. */
                inputs?: {
                    [key: string]: string | number | null;
                };
            }[];
            warnings: string[];
            /** @description The same warnings, each with its field and a correction if there is one */
            warningDetails: components["schemas"]["Warning"][];
        };
        Rerun: {
            executionId: string;
            scheduleName: string;
            /** @description The slot. For skipped slots, the first of them. */
            scheduledTime: number;
            /** @enum {string} */
            origin: "cron" | "backfill" | "manual" | "rerun";
            /** @enum {string} */
            outcome: "waiting" | "running" | "completed" | "failed" | "timed-out" | "terminated" | "not-started" | "skipped" | "unknown";
            workflowName?: string;
            workflowId?: string;
            zoneId?: string;
            startTime?: number;
            endTime?: number;
            /** @description Why it failed, waits or was skipped, in words. */
            reason?: string;
            /** @description The name of the task that failed. */
            failedTask?: string;
            /**
             * @description Why it was skipped, or what it waits for. A waiting slot without one is being started.
             * @enum {string}
             */
            skipReason?: "missed" | "paused" | "overlap" | "calendar" | "dependency" | "concurrency" | "cancelled";
            /** @description Skipped: the first of the consecutive slots that share this row. */
            firstSlot?: number;
            lastSlot?: number;
            /** @description Skipped: the number of slots. Absent when they were too many to count. */
            count?: number;
            /** @description How many of its slots a backfill or rerun has completed since. */
            madeUp?: number;
            backfillId?: string;
            /** @description True when the schedule that it belongs to has been deleted. */
            scheduleDeleted?: boolean;
            /** @description The slots of dependent schedules that wait for this run. */
            dependents: components["schemas"]["ScheduledRun"][];
        };
        RerunRequestInput: {
            scheduledTime: number | string;
            /** @description Also run the slots that dependent schedules skipped because of it. */
            withDependents?: boolean;
            /** @description Confirms the rerun of a slot whose outcome is unknown. */
            force?: boolean;
        };
        RetentionRule: {
            /** @description A glob over workflow names: `*`, `?`, `[a-z]` and `{one,other}` */
            workflow: string;
            statuses?: ("COMPLETED" | "FAILED" | "TERMINATED" | "TIMED_OUT")[];
            /** @description Days to keep a workflow after its end. The default is `retention-days` */
            days?: number;
            /** @description For each workflow name, this many of the latest runs stay at any age */
            keepLatest?: number;
        };
        RetentionRuleInput: {
            /** @description A glob over workflow names: `*`, `?`, `[a-z]` and `{one,other}` */
            workflow: string;
            statuses?: ("COMPLETED" | "FAILED" | "TERMINATED" | "TIMED_OUT")[];
            /** @description Days to keep a workflow after its end. The default is `retention-days` */
            days?: number;
            /** @description For each workflow name, this many of the latest runs stay at any age */
            keepLatest?: number;
        };
        RetentionStatus: {
            settings: {
                enabled: boolean;
                cron: string;
                zoneId: string;
                retentionDays: number;
                catchUpDays: number;
                sweepOlder: boolean;
                batchSize: number;
                batchPause: number;
                maxIterationsPerDay: number;
                lockType: string;
                lockLeaseTime: number;
                archiveDirectory?: string;
                archiveUrl?: string;
                archiveEndpoint?: string;
                auditRetentionDays: number;
            };
            cutOff: number;
            /** @description The shortest retention of any rule */
            cutOffDays: number;
            /** @description Absent while the cleaner is off, or its cron is `-` */
            nextRunTime?: number;
            /** @description The latest pass, dry or real, which may still be running */
            lastRun?: components["schemas"]["PassReport"];
            /** @description Absent while it cannot be counted; a warning says why */
            backlog?: components["schemas"]["Backlog"];
            warnings: string[];
        };
        RulePreview: {
            /** @description Stored workflows that these rules would let the cleaner delete, and the saved rules keep */
            newlyDeletable: number;
            /** @description The 100 names with the most */
            byWorkflow: {
                workflowName: string;
                count: number;
            }[];
            examined: number;
            /** @description Why the true numbers may be higher. Absent when they are exact */
            incomplete?: string;
            /** @description Those that a save would give */
            warnings: string[];
        };
        RunPage: {
            results: components["schemas"]["ScheduledRun"][];
            /** @description Pass it as `after` for the next page. Absent on the last page. */
            next?: string;
        };
        SaveScheduleRequestInput: {
            name: string;
            cronExpression?: string;
            zoneId?: string;
            cronSchedules?: {
                cronExpression: string;
                zoneId?: string;
            }[];
            scheduleStartTime?: number | string;
            scheduleEndTime?: number | string;
            policy?: components["schemas"]["PolicyInput"];
            startWorkflowRequest: components["schemas"]["StartWorkflowRequestInput"];
            description?: string;
            runCatchupScheduleInstances?: boolean;
            paused?: boolean;
            pausedReason?: string;
            pausedUntil?: number | string;
            createdBy?: string;
            updatedBy?: string;
            /** @description A list of tags. Ignored without `withTags=true` or `owner`. */
            tags?: unknown;
        };
        SavedRules: {
            rules: components["schemas"]["RetentionRule"][];
            warnings: string[];
        };
        SavedSchedule: {
            name: string;
            cronExpression?: string;
            zoneId: string;
            cronSchedules: {
                cronExpression: string;
                zoneId: string;
            }[];
            startWorkflowRequest: components["schemas"]["StartWorkflowRequest"];
            description?: string;
            scheduleStartTime?: number;
            scheduleEndTime?: number;
            runCatchupScheduleInstances: boolean;
            policy?: components["schemas"]["Policy"];
            paused: boolean;
            pausedReason?: string;
            pausedUntil?: number;
            /** @description Absent when no further slot will start. */
            nextRunTime?: number;
            /** @description Only in lists with `withRevision=true`. Elsewhere it is the `ETag` header. */
            revision?: number;
            /** @description The owner that manages it with `apply --owner`. */
            managedBy?: string;
            /** @description The pause came from its owner's files, and ends when they drop it. */
            pausedByOwner?: boolean;
            createTime: number;
            updatedTime: number;
            createdBy: string;
            updatedBy: string;
            /** @description Why the stored row cannot be read. Save over it or delete it. */
            unreadable?: string;
            warnings?: string[];
            /** @description The same warnings, each with its field and a correction if there is one */
            warningDetails?: components["schemas"]["Warning"][];
        };
        Schedule: {
            name: string;
            cronExpression?: string;
            zoneId: string;
            cronSchedules: {
                cronExpression: string;
                zoneId: string;
            }[];
            startWorkflowRequest: components["schemas"]["StartWorkflowRequest"];
            description?: string;
            scheduleStartTime?: number;
            scheduleEndTime?: number;
            runCatchupScheduleInstances: boolean;
            policy?: components["schemas"]["Policy"];
            paused: boolean;
            pausedReason?: string;
            pausedUntil?: number;
            /** @description Absent when no further slot will start. */
            nextRunTime?: number;
            /** @description Only in lists with `withRevision=true`. Elsewhere it is the `ETag` header. */
            revision?: number;
            /** @description The owner that manages it with `apply --owner`. */
            managedBy?: string;
            /** @description The pause came from its owner's files, and ends when they drop it. */
            pausedByOwner?: boolean;
            createTime: number;
            updatedTime: number;
            createdBy: string;
            updatedBy: string;
            /** @description Why the stored row cannot be read. Save over it or delete it. */
            unreadable?: string;
        };
        ScheduleLoad: {
            name: string;
            /** @description How often it starts in that minute. */
            starts: number;
            /** @description Its own jitter, or else the server's. */
            jitterMaxMs: number;
        };
        ScheduleOverview: {
            schedule: components["schemas"]["Schedule"];
            cronInWords: string;
            /** @enum {string} */
            state: "active" | "paused" | "ended" | "unreadable";
            tags: components["schemas"]["Tag"][];
            /** @description Newest first, without the start requests. */
            lastOutcomes: components["schemas"]["SlotRecord"][];
            /** @description The same slots, as `/runs` shows them. */
            lastRuns: components["schemas"]["ScheduledRun"][];
        };
        ScheduleProblem: {
            scheduleName: string;
            /** @enum {string} */
            problem: "blocked" | "failed" | "paused-itself";
            reason: string;
            since: number;
            /** @description The run that failed, or the latest slot that was held back. */
            run?: components["schemas"]["ScheduledRun"];
        };
        ScheduleStats: {
            scheduleName: string;
            /** @description The zone of `days`. */
            zoneId: string;
            /** @description Slots by outcome. */
            counts: components["schemas"]["OutcomeCounts"];
            /** @description Completed runs as a share of those with a known end, from 0 to 1. */
            successRate?: number;
            /** @description Of the completed runs, in milliseconds. */
            medianDuration?: number;
            p95Duration?: number;
            /** @description The latest slot that completed, even outside the range. */
            lastSuccess?: components["schemas"]["ScheduledRun"];
            /** @description The days that have slots, oldest first. */
            days: {
                date: string;
                counts: components["schemas"]["OutcomeCounts"];
                medianDuration?: number;
            }[];
        };
        ScheduleWithTags: {
            name: string;
            cronExpression?: string;
            zoneId: string;
            cronSchedules: {
                cronExpression: string;
                zoneId: string;
            }[];
            startWorkflowRequest: components["schemas"]["StartWorkflowRequest"];
            description?: string;
            scheduleStartTime?: number;
            scheduleEndTime?: number;
            runCatchupScheduleInstances: boolean;
            policy?: components["schemas"]["Policy"];
            paused: boolean;
            pausedReason?: string;
            pausedUntil?: number;
            /** @description Absent when no further slot will start. */
            nextRunTime?: number;
            /** @description Only in lists with `withRevision=true`. Elsewhere it is the `ETag` header. */
            revision?: number;
            /** @description The owner that manages it with `apply --owner`. */
            managedBy?: string;
            /** @description The pause came from its owner's files, and ends when they drop it. */
            pausedByOwner?: boolean;
            createTime: number;
            updatedTime: number;
            createdBy: string;
            updatedBy: string;
            /** @description Why the stored row cannot be read. Save over it or delete it. */
            unreadable?: string;
            /** @description Only with `withTags=true`. */
            tags?: components["schemas"]["Tag"][];
        };
        ScheduledRun: {
            executionId: string;
            scheduleName: string;
            /** @description The slot. For skipped slots, the first of them. */
            scheduledTime: number;
            /** @enum {string} */
            origin: "cron" | "backfill" | "manual" | "rerun";
            /** @enum {string} */
            outcome: "waiting" | "running" | "completed" | "failed" | "timed-out" | "terminated" | "not-started" | "skipped" | "unknown";
            workflowName?: string;
            workflowId?: string;
            zoneId?: string;
            startTime?: number;
            endTime?: number;
            /** @description Why it failed, waits or was skipped, in words. */
            reason?: string;
            /** @description The name of the task that failed. */
            failedTask?: string;
            /**
             * @description Why it was skipped, or what it waits for. A waiting slot without one is being started.
             * @enum {string}
             */
            skipReason?: "missed" | "paused" | "overlap" | "calendar" | "dependency" | "concurrency" | "cancelled";
            /** @description Skipped: the first of the consecutive slots that share this row. */
            firstSlot?: number;
            lastSlot?: number;
            /** @description Skipped: the number of slots. Absent when they were too many to count. */
            count?: number;
            /** @description How many of its slots a backfill or rerun has completed since. */
            madeUp?: number;
            backfillId?: string;
            /** @description True when the schedule that it belongs to has been deleted. */
            scheduleDeleted?: boolean;
        };
        ServerInfo: {
            version: string;
            /** @enum {string} */
            engine: "built-in" | "attached";
            authentication: boolean;
            /** @description The caller, if the request has valid credentials */
            identity?: components["schemas"]["Identity"];
            /** @description The `zoneId` of a schedule that gives none */
            defaultZone: string;
            /** @description The version of this node's time zone data, such as 2026f */
            zoneData: string;
        };
        SlotRecord: {
            executionId: string;
            scheduleName: string;
            scheduledTime: number;
            executionTime: number;
            /** @enum {string} */
            state: "POLLED" | "EXECUTED" | "FAILED" | "SKIPPED" | "WAITING";
            workflowName?: string;
            workflowId?: string;
            /** @description SKIPPED and WAITING: missed, paused, overlap, calendar, dependency, concurrency or cancelled. */
            reason?: string;
            zoneId?: string;
            startWorkflowRequest?: components["schemas"]["StartWorkflowRequest"];
            /** @enum {string} */
            origin: "cron" | "backfill" | "manual" | "rerun";
            /** @description SKIPPED and WAITING: the reason in words. */
            detail?: string;
            /** @description SKIPPED: the first of the consecutive slots that share this record. */
            firstSlot?: number;
            lastSlot?: number;
            /** @description SKIPPED: absent when the slots were too many to count. */
            count?: number;
            /**
             * @description The last known one. It stays after the workflow is deleted.
             * @enum {string}
             */
            workflowStatus?: "RUNNING" | "PAUSED" | "COMPLETED" | "FAILED" | "TERMINATED" | "TIMED_OUT";
            /** @enum {string} */
            outcome?: "waiting" | "running" | "completed" | "failed" | "timed-out" | "terminated" | "not-started" | "skipped" | "unknown";
        };
        StartWorkflowRequest: {
            name: string;
            version?: number;
            correlationId?: string;
            /** @default {} */
            input: {
                [key: string]: unknown;
            };
            /** @default {} */
            taskToDomain: {
                [key: string]: string;
            };
            /** @default 0 */
            priority: number;
            workflowDef?: {
                [key: string]: unknown;
            };
            idempotencyKey?: string;
            /** @enum {string} */
            idempotencyStrategy?: "FAIL" | "RETURN_EXISTING" | "FAIL_ON_RUNNING";
            externalInputPayloadStoragePath?: string;
            createdBy?: string;
        };
        StartWorkflowRequestInput: {
            name: string;
            version?: number;
            correlationId?: string;
            /** @default {} */
            input?: {
                [key: string]: unknown;
            };
            /** @default {} */
            taskToDomain?: {
                [key: string]: string;
            };
            priority?: number;
            workflowDef?: {
                [key: string]: unknown;
            };
            idempotencyKey?: string;
            /** @enum {string} */
            idempotencyStrategy?: "FAIL" | "RETURN_EXISTING" | "FAIL_ON_RUNNING";
            externalInputPayloadStoragePath?: string;
            createdBy?: string;
        };
        Tag: {
            key: string;
            /** @default  */
            value: string;
            type?: string;
        };
        Task: {
            taskId: string;
            taskType: string;
            taskDefName: string;
            referenceTaskName: string;
            /** @enum {string} */
            status: "SCHEDULED" | "IN_PROGRESS" | "COMPLETED" | "COMPLETED_WITH_ERRORS" | "SKIPPED" | "FAILED" | "FAILED_WITH_TERMINAL_ERROR" | "TIMED_OUT" | "CANCELED";
            inputData: {
                [key: string]: unknown;
            };
            outputData: {
                [key: string]: unknown;
            };
            reasonForIncompletion?: string;
            seq: number;
            retryCount: number;
            retried: boolean;
            retriedTaskId?: string;
            executed: boolean;
            pollCount: number;
            workerId?: string;
            domain?: string;
            scheduledTime: number;
            startTime: number;
            updateTime: number;
            endTime: number;
            queueWaitTime: number;
            startDelayInSeconds: number;
            callbackAfterSeconds: number;
            callbackFromWorker: boolean;
            responseTimeoutSeconds: number;
            rateLimitPerFrequency: number;
            rateLimitFrequencyInSeconds: number;
            iteration: number;
            loopOverTask: boolean;
            subWorkflowId?: string;
            workflowInstanceId: string;
            workflowType: string;
            workflowPriority: number;
            correlationId?: string;
            workflowTask: {
                [key: string]: unknown;
            };
            taskDefinition?: {
                [key: string]: unknown;
            };
        };
        TaskDef: {
            name: string;
            description?: string;
            ownerEmail?: string;
            createTime?: number;
            updateTime?: number;
            createdBy?: string;
            updatedBy?: string;
            /** @default 3 */
            retryCount: number;
            /**
             * @default FIXED
             * @enum {string}
             */
            retryLogic: "FIXED" | "LINEAR_BACKOFF" | "EXPONENTIAL_BACKOFF";
            /** @default 60 */
            retryDelaySeconds: number;
            /** @default 1 */
            backoffScaleFactor: number;
            maxRetryDelaySeconds?: number;
            backoffJitterMs?: number;
            /**
             * @default TIME_OUT_WF
             * @enum {string}
             */
            timeoutPolicy: "RETRY" | "TIME_OUT_WF" | "ALERT_ONLY";
            /** @default 0 */
            timeoutSeconds: number;
            /** @default 3600 */
            responseTimeoutSeconds: number;
            pollTimeoutSeconds?: number;
            /** @default 0 */
            totalTimeoutSeconds: number;
            /** @default [] */
            inputKeys: string[];
            /** @default [] */
            outputKeys: string[];
            /** @default {} */
            inputTemplate: {
                [key: string]: unknown;
            };
            concurrentExecLimit?: number;
            /** @default 0 */
            rateLimitPerFrequency: number;
            /** @default 1 */
            rateLimitFrequencyInSeconds: number;
        } & {
            [key: string]: unknown;
        };
        TaskDefInput: {
            name: string;
            description?: string;
            ownerEmail?: string;
            createTime?: number;
            updateTime?: number;
            createdBy?: string;
            updatedBy?: string;
            retryCount?: number;
            /**
             * @default FIXED
             * @enum {string}
             */
            retryLogic?: "FIXED" | "LINEAR_BACKOFF" | "EXPONENTIAL_BACKOFF";
            retryDelaySeconds?: number;
            backoffScaleFactor?: number;
            maxRetryDelaySeconds?: number;
            backoffJitterMs?: number;
            /**
             * @default TIME_OUT_WF
             * @enum {string}
             */
            timeoutPolicy?: "RETRY" | "TIME_OUT_WF" | "ALERT_ONLY";
            timeoutSeconds?: number;
            responseTimeoutSeconds?: number;
            pollTimeoutSeconds?: number;
            totalTimeoutSeconds?: number;
            /** @default [] */
            inputKeys?: string[];
            /** @default [] */
            outputKeys?: string[];
            /** @default {} */
            inputTemplate?: {
                [key: string]: unknown;
            };
            concurrentExecLimit?: number;
            rateLimitPerFrequency?: number;
            rateLimitFrequencyInSeconds?: number;
        } & {
            [key: string]: unknown;
        };
        TaskExecLog: {
            log: string;
            taskId: string;
            createdTime: number;
        };
        UpcomingLoad: {
            from: number;
            to: number;
            total: number;
            /** @description The minutes in which something starts, jitter included, in order. */
            minutes: {
                time: number;
                starts: number;
                /** @description A few of them. */
                schedules: string[];
            }[];
        };
        Warning: {
            /** @description What is wrong, and what to do about it */
            message: string;
            /** @description The dotted path of the field, such as cronSchedules.1.cronExpression */
            field?: string;
            /** @description Setting this field to this value removes the warning */
            fix?: {
                field: string;
                value: string | number;
            };
        };
        Warnings: {
            /** @description One list for each item, in order. An invalid item has none */
            schedules: components["schemas"]["Warning"][][];
            /** @description One list for each item, in order. An invalid item has none */
            workflows: components["schemas"]["Warning"][][];
            /** @description One list for each item, in order. An invalid item has none */
            tasks: components["schemas"]["Warning"][][];
        };
        WarningsRequestInput: {
            /** @default [] */
            schedules?: unknown[];
            /** @default [] */
            workflows?: unknown[];
            /** @default [] */
            tasks?: unknown[];
            /**
             * @description Further workflows that are about to be registered
             * @default []
             */
            assumeRegistered?: {
                name: string;
                /** @default 1 */
                version?: number;
            }[];
        };
        Workflow: {
            workflowId: string;
            workflowName: string;
            workflowVersion: number;
            /** @enum {string} */
            status: "RUNNING" | "PAUSED" | "COMPLETED" | "FAILED" | "TERMINATED" | "TIMED_OUT";
            input: {
                [key: string]: unknown;
            };
            output: {
                [key: string]: unknown;
            };
            variables: {
                [key: string]: unknown;
            };
            tasks: components["schemas"]["Task"][];
            reasonForIncompletion?: string;
            failedReferenceTaskNames: string[];
            failedTaskNames: string[];
            failedTaskId?: string;
            correlationId?: string;
            idempotencyKey?: string;
            parentWorkflowId?: string;
            parentWorkflowTaskId?: string;
            priority: number;
            taskToDomain: {
                [key: string]: string;
            };
            createdBy?: string;
            createTime: number;
            startTime: number;
            updateTime: number;
            endTime: number;
            lastRetriedTime: number;
            workflowDefinition: {
                [key: string]: unknown;
            };
        };
        WorkflowDef: {
            name: string;
            /** @default 1 */
            version: number;
            description?: string;
            ownerEmail?: string;
            createTime?: number;
            updateTime?: number;
            createdBy?: string;
            updatedBy?: string;
            tasks: components["schemas"]["WorkflowTask"][];
            /** @default [] */
            inputParameters: string[];
            /** @default {} */
            inputTemplate: {
                [key: string]: unknown;
            };
            /** @default {} */
            outputParameters: {
                [key: string]: unknown;
            };
            /** @default {} */
            variables: {
                [key: string]: unknown;
            };
            failureWorkflow?: string;
            failureWorkflowVersion?: number;
            /** @default 2 */
            schemaVersion: number;
            /** @default true */
            restartable: boolean;
            /** @default false */
            workflowStatusListenerEnabled: boolean;
            /**
             * @default ALERT_ONLY
             * @enum {string}
             */
            timeoutPolicy: "TIME_OUT_WF" | "ALERT_ONLY";
            /** @default 0 */
            timeoutSeconds: number;
        } & {
            [key: string]: unknown;
        };
        WorkflowDefInput: {
            name: string;
            version?: number;
            description?: string;
            ownerEmail?: string;
            createTime?: number;
            updateTime?: number;
            createdBy?: string;
            updatedBy?: string;
            tasks: components["schemas"]["WorkflowTaskInput"][];
            /** @default [] */
            inputParameters?: string[];
            /** @default {} */
            inputTemplate?: {
                [key: string]: unknown;
            };
            /** @default {} */
            outputParameters?: {
                [key: string]: unknown;
            };
            /** @default {} */
            variables?: {
                [key: string]: unknown;
            };
            failureWorkflow?: string;
            failureWorkflowVersion?: number;
            schemaVersion?: number;
            restartable?: boolean;
            workflowStatusListenerEnabled?: boolean;
            /**
             * @default ALERT_ONLY
             * @enum {string}
             */
            timeoutPolicy?: "TIME_OUT_WF" | "ALERT_ONLY";
            timeoutSeconds?: number;
        } & {
            [key: string]: unknown;
        };
        WorkflowRetention: {
            /** @description The holds on it and on the rest of its family, each once */
            holds: components["schemas"]["AppliedHold"][];
            /** @description The rule that applies to it, in words. Absent until it has finished */
            rule?: string;
            /** @description When its whole family has expired. Absent until all have finished */
            expiresAt?: number;
            /** @description The relative that expires last, if that is later than its own expiry */
            expiresWith?: string;
            /** @description Whether a `keepLatest` keeps it, or a relative, at any age just now */
            keptAsLatest: boolean;
            /** @description Whether the cleaner runs by itself */
            automatic: boolean;
        };
        WorkflowSummary: {
            workflowId: string;
            workflowType: string;
            version: number;
            /** @enum {string} */
            status: "RUNNING" | "PAUSED" | "COMPLETED" | "FAILED" | "TERMINATED" | "TIMED_OUT";
            correlationId?: string;
            parentWorkflowId: string;
            startTime: string;
            updateTime: string;
            endTime?: string;
            executionTime: number;
            input: string;
            output: string;
            reasonForIncompletion?: string;
            failedReferenceTaskNames: string;
            failedTaskNames: string[];
            priority: number;
        };
        WorkflowTask: {
            name: string;
            taskReferenceName: string;
            /** @default SIMPLE */
            type: string;
            description?: string;
            /** @default {} */
            inputParameters: {
                [key: string]: unknown;
            };
            /** @default false */
            optional: boolean;
            /** @default false */
            permissive: boolean;
            /** @default false */
            asyncComplete: boolean;
            /** @default 0 */
            startDelay: number;
            retryCount?: number;
            taskDefinition?: components["schemas"]["TaskDef"];
            evaluatorType?: string;
            expression?: string;
            caseValueParam?: string;
            caseExpression?: string;
            dynamicTaskNameParam?: string;
            dynamicForkTasksParam?: string;
            dynamicForkTasksInputParamName?: string;
            dynamicForkJoinTasksParam?: string;
            /** @default [] */
            joinOn: string[];
            loopCondition?: string;
            items?: string;
            subWorkflowParam?: {
                name?: string;
                version?: number;
                taskToDomain?: {
                    [key: string]: string;
                };
                workflowDefinition?: {
                    [key: string]: unknown;
                } | string;
                idempotencyKey?: string;
                /** @enum {string} */
                idempotencyStrategy?: "FAIL" | "RETURN_EXISTING" | "FAIL_ON_RUNNING";
                priority?: number | string;
            } & {
                [key: string]: unknown;
            };
            /** @default {} */
            decisionCases: {
                [key: string]: components["schemas"]["WorkflowTask"][];
            };
            /** @default [] */
            defaultCase: components["schemas"]["WorkflowTask"][];
            /** @default [] */
            forkTasks: components["schemas"]["WorkflowTask"][][];
            /** @default [] */
            loopOver: components["schemas"]["WorkflowTask"][];
        } & {
            [key: string]: unknown;
        };
        WorkflowTaskInput: {
            name: string;
            taskReferenceName: string;
            /** @default SIMPLE */
            type?: string;
            description?: string;
            /** @default {} */
            inputParameters?: {
                [key: string]: unknown;
            };
            optional?: boolean;
            permissive?: boolean;
            asyncComplete?: boolean;
            startDelay?: number;
            retryCount?: number;
            taskDefinition?: components["schemas"]["TaskDefInput"];
            evaluatorType?: string;
            expression?: string;
            caseValueParam?: string;
            caseExpression?: string;
            dynamicTaskNameParam?: string;
            dynamicForkTasksParam?: string;
            dynamicForkTasksInputParamName?: string;
            dynamicForkJoinTasksParam?: string;
            /** @default [] */
            joinOn?: string[];
            loopCondition?: string;
            items?: string;
            subWorkflowParam?: {
                name?: string;
                version?: number;
                taskToDomain?: {
                    [key: string]: string;
                };
                workflowDefinition?: {
                    [key: string]: unknown;
                } | string;
                idempotencyKey?: string;
                /** @enum {string} */
                idempotencyStrategy?: "FAIL" | "RETURN_EXISTING" | "FAIL_ON_RUNNING";
                priority?: number | string;
            } & {
                [key: string]: unknown;
            };
            decisionCases?: {
                [key: string]: components["schemas"]["WorkflowTaskInput"][];
            };
            defaultCase?: components["schemas"]["WorkflowTaskInput"][];
            forkTasks?: components["schemas"]["WorkflowTaskInput"][][];
            loopOver?: components["schemas"]["WorkflowTaskInput"][];
        } & {
            [key: string]: unknown;
        };
        ZoneTable: {
            version: string;
            /** @description The start of the period that the rules cover, in epoch milliseconds */
            from: number;
            until: number;
            zones: {
                /** @description Zones that have the same rules in this period */
                names: string[];
                /** @description When the offset changes, in epoch seconds */
                changes: number[];
                /** @description Seconds east of UTC before each change, and after the last one */
                offsets: number[];
            }[];
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    listAlerts: {
        parameters: {
            query?: {
                state?: "open" | "closed";
                type?: "run-failed" | "deadline-missed" | "schedule-blocked" | "start-failed" | "slots-missed" | "schedule-paused" | "cleanup-failed" | "clock-stepped" | "recovered";
                schedule?: string;
                size?: number;
                /** @description The `next` of the previous page. */
                after?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AlertPage"];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    listAlertChannels: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AlertChannel"][];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    testAlertChannel: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        delivered: boolean;
                        error?: string;
                    };
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    closeAlert: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    searchChanges: {
        parameters: {
            query?: {
                kind?: "schedule" | "calendar" | "scheduler" | "rules" | "hold" | "legal-hold" | "workflow" | "task";
                name?: string;
                actor?: string;
                /** @description Only changes at or after this time */
                from?: number | string;
                /** @description Only changes at or before this time */
                to?: number | string;
                size?: number;
                /** @description The `next` of the previous page */
                after?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        results: components["schemas"]["ChangeEntry"][];
                        /** @description Pass it as `after` for the next page. Absent on the last page. */
                        next?: string;
                    };
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getOwners: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Ownership"][];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    claimResources: {
        parameters: {
            query: {
                owner: string;
                /** @description Takes it over from another owner */
                force?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["OwnedResourceInput"][];
            };
        };
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getApiHealth: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Health"];
                };
            };
            /** @description Default Response */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Health"];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getInfo: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ServerInfo"];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    listWorkflowDefs: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WorkflowDef"][];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    saveWorkflowDefs: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["WorkflowDefInput"][];
            };
        };
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BulkReply"];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    createWorkflowDef: {
        parameters: {
            query?: {
                overwrite?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["WorkflowDefInput"];
            };
        };
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getRetention: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RetentionStatus"];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getArchivedWorkflow: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                workflowId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ArchivedWorkflow"];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    searchAudit: {
        parameters: {
            query?: {
                workflowId?: string;
                workflowName?: string;
                correlationId?: string;
                schedule?: string;
                passId?: string;
                by?: "cleaner" | "request" | "erasure";
                actor?: string;
                /** @description Deleted at or after */
                from?: number | string;
                /** @description Deleted at or before */
                to?: number | string;
                /** @description Only entries with a lower `id`: pages that new deletions do not shift */
                beforeId?: number;
                start?: number;
                size?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        totalHits: number;
                        results: components["schemas"]["AuditEntry"][];
                    };
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    eraseWorkflows: {
        parameters: {
            query?: {
                dryRun?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    /** @description Kept in the audit, so it should hold no personal data */
                    reason: string;
                    workflowIds?: string[];
                    correlationId?: string;
                    /** @description The same as `dryRun` in the query */
                    dryRun?: boolean;
                };
            };
        };
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErasureReport"];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    listHolds: {
        parameters: {
            query?: {
                start?: number;
                size?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Hold"][];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    placeHold: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                workflowId: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    reason?: string;
                };
            };
        };
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Hold"];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    releaseHold: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                workflowId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    listLegalHolds: {
        parameters: {
            query?: {
                start?: number;
                size?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["LegalHold"][];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getLegalHold: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["LegalHold"];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    saveLegalHold: {
        parameters: {
            query?: never;
            header?: {
                /** @description `*` creates only: answers 412 if it exists */
                "if-none-match"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    reason: string;
                    workflowIds?: string[];
                    correlationId?: string;
                    /** @description A glob over workflow names */
                    workflow?: string;
                    /** @description The name of the schedule that started the workflow */
                    schedule?: string;
                    /** @description Only workflows that ended at or after this time, or have not ended */
                    from?: number | string;
                    /** @description Only workflows that started at or before this time */
                    to?: number | string;
                };
            };
        };
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        name: string;
                        reason: string;
                        workflowIds?: string[];
                        correlationId?: string;
                        workflow?: string;
                        schedule?: string;
                        from?: number;
                        to?: number;
                        createTime: number;
                        createdBy: string;
                        warnings: string[];
                    };
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    releaseLegalHold: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getRetentionRules: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RetentionRule"][];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    saveRetentionRules: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` that you read. Answers 412 if it has changed since */
                "if-match"?: string;
                /** @description `*` creates only: answers 412 if it exists */
                "if-none-match"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RetentionRuleInput"][];
            };
        };
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SavedRules"];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    previewRetentionRules: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RetentionRuleInput"][];
            };
        };
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RulePreview"];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    listPasses: {
        parameters: {
            query?: {
                start?: number;
                size?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PassReport"][];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    startPass: {
        parameters: {
            query?: {
                dryRun?: boolean;
                wait?: boolean;
                /** @description The id of a recent dry run. The pass uses its time and rules, and deletes no more than it showed */
                confirm?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": Record<string, never> | null;
            };
        };
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PassReport"];
                };
            };
            /** @description Default Response */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PassReport"];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getPass: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PassReport"];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    stopPass: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PassReport"];
                };
            };
            /** @description Default Response */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PassReport"];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getWorkflowRetention: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                workflowId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WorkflowRetention"];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getSchedulesNeedingAttention: {
        parameters: {
            query?: {
                start?: number;
                size?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        totalHits: number;
                        results: components["schemas"]["ScheduleProblem"][];
                    };
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    deleteSchedules: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": string[];
            };
        };
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BulkReply"];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    setJitter: {
        parameters: {
            query: {
                jitterMaxMs: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": string[];
            };
        };
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BulkReply"];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    pauseSchedules: {
        parameters: {
            query?: {
                reason?: string;
                until?: number | string;
                /** @description Clears a `reason` or `until` that is not given, instead of keeping it */
                replace?: boolean;
                /** @description Refuses those that are already paused */
                keepOthers?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": string[];
            };
        };
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BulkReply"];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    resumeSchedules: {
        parameters: {
            query?: {
                /** @description Refuses those whose pause has another reason than `reason`, or comes from their owner's files */
                keepOthers?: boolean;
                reason?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": string[];
            };
        };
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BulkReply"];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getCalendars: {
        parameters: {
            query?: {
                /** @description Adds `revision` to each item */
                withRevision?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Calendar"][];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getCalendar: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Calendar"];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    saveCalendar: {
        parameters: {
            query?: {
                /** @description Marks it as managed by this owner. Answers 409 if another owner manages it */
                owner?: string;
                /** @description Takes it over from another owner */
                force?: boolean;
            };
            header?: {
                /** @description The `ETag` that you read. Answers 412 if it has changed since */
                "if-match"?: string;
                /** @description `*` creates only: answers 412 if it exists */
                "if-none-match"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    name?: string;
                    /** @description Only in lists with `withRevision=true`. Elsewhere it is the `ETag` header. */
                    revision?: number;
                    /** @description The owner that manages it with `apply --owner`. */
                    managedBy?: string;
                    description?: string;
                    weekdays?: ("SUN" | "MON" | "TUE" | "WED" | "THU" | "FRI" | "SAT")[];
                    dates?: (string | {
                        /** Format: date */
                        date: string;
                        name?: string;
                    })[];
                    /** @description The names of some of `dates`, by date. */
                    names?: {
                        [key: string]: string;
                    };
                    ranges?: {
                        /** Format: date */
                        from: string;
                        /** Format: date */
                        to: string;
                        name?: string;
                    }[];
                };
            };
        };
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Calendar"];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    deleteCalendar: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` that you read. Answers 412 if it has changed since */
                "if-match"?: string;
                /** @description `*` creates only: answers 412 if it exists */
                "if-none-match"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getUpcomingLoad: {
        parameters: {
            query?: {
                from?: number | string;
                to?: number | string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["UpcomingLoad"];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getSchedulesOfMinute: {
        parameters: {
            query: {
                /** @description Any time within the minute */
                minute: number | string;
                start?: number;
                size?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        totalHits: number;
                        results: components["schemas"]["ScheduleLoad"][];
                    };
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getOverview: {
        parameters: {
            query?: {
                /** @description Part of the name, in any letter case */
                search?: string;
                state?: "active" | "paused" | "ended" | "unreadable";
                workflowName?: string;
                /** @description `key:value`, or a key alone */
                tag?: string;
                /** @description Only the schedules that depend on the schedule of this name */
                dependsOn?: string;
                /** @description Leaves each start request's `input`, `taskToDomain` and `workflowDef` empty, which keeps the reply small */
                summary?: boolean;
                /** @description name, workflowName, nextRunTime, with :ASC or :DESC */
                sort?: string;
                start?: number;
                size?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        totalHits: number;
                        results: components["schemas"]["ScheduleOverview"][];
                    };
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    previewSchedule: {
        parameters: {
            query?: {
                count?: number;
                after?: number | string;
                /** @description A saved schedule whose starts so far count toward `maxRuns`. */
                schedule?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    cronExpression?: string;
                    zoneId?: string;
                    cronSchedules?: {
                        cronExpression: string;
                        zoneId?: string;
                    }[];
                    scheduleStartTime?: number | string;
                    scheduleEndTime?: number | string;
                    policy?: components["schemas"]["PolicyInput"];
                };
            };
        };
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Preview"];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    listRuns: {
        parameters: {
            query?: {
                /** @description The schedule with this name, or else the last deleted one */
                schedule?: string;
                /** @description With `schedule`: also the runs of earlier schedules with that name */
                includeDeleted?: boolean;
                /** @description `key:value`, or a key alone */
                tag?: string;
                workflowName?: string;
                /** @description One or more of waiting, running, completed, failed, timed-out, terminated, not-started, skipped, unknown, separated by commas */
                outcome?: string;
                /** @description Only slots at or after this time */
                from?: number | string;
                /** @description Only slots at or before this time */
                to?: number | string;
                size?: number;
                /** @description The `next` of the previous page */
                after?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RunPage"];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getAllSchedules: {
        parameters: {
            query?: {
                workflowName?: string;
                /** @description Leaves each start request's `input`, `taskToDomain` and `workflowDef` empty, which keeps the reply small */
                summary?: boolean;
                /** @description Adds `tags` to each schedule */
                withTags?: boolean;
                /** @description Adds `revision` to each item */
                withRevision?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ScheduleWithTags"][];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    saveSchedule: {
        parameters: {
            query?: {
                /** @description Marks it as managed by this owner. Answers 409 if another owner manages it */
                owner?: string;
                /** @description Takes it over from another owner */
                force?: boolean;
                /** @description Also saves the body's `tags`, in the same transaction */
                withTags?: boolean;
            };
            header?: {
                /** @description The `ETag` that you read. Answers 412 if it has changed since */
                "if-match"?: string;
                /** @description `*` creates only: answers 412 if it exists */
                "if-none-match"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SaveScheduleRequestInput"];
            };
        };
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SavedSchedule"];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    searchSchedules: {
        parameters: {
            query?: {
                /** @description Part of the name, in any letter case */
                scheduleName?: string;
                freeText?: string;
                paused?: boolean;
                workflowName?: string;
                /** @description `key:value`, or a key alone */
                tag?: string;
                /** @description Only the schedules that depend on the schedule of this name */
                dependsOn?: string;
                /** @description Leaves each start request's `input`, `taskToDomain` and `workflowDef` empty, which keeps the reply small */
                summary?: boolean;
                /** @description name, workflowName, nextRunTime, with :ASC or :DESC */
                sort?: string;
                /** @description Adds `tags` to each schedule */
                withTags?: boolean;
                /** @description Adds `revision` to each item */
                withRevision?: boolean;
                start?: number;
                size?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        totalHits: number;
                        results: components["schemas"]["ScheduleWithTags"][];
                    };
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getSchedule: {
        parameters: {
            query?: {
                /** @description Adds `tags` to each schedule */
                withTags?: boolean;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ScheduleWithTags"];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    deleteSchedule: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` that you read. Answers 412 if it has changed since */
                "if-match"?: string;
                /** @description `*` creates only: answers 412 if it exists */
                "if-none-match"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getBackfills: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Backfill"][];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    startBackfill: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat with the same key within a day returns the first request's result, and starts nothing. */
                "idempotency-key"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    from: number | string;
                    to: number | string;
                    dryRun?: boolean;
                    /** @description Run only the slots that are known not to have run, or not to have succeeded. */
                    onlyMissing?: boolean;
                    /**
                     * @description Replaces the schedule's overlap rule for these slots.
                     * @enum {string}
                     */
                    overlap?: "allow" | "skip" | "buffer-one" | "buffer-all" | "terminate-previous";
                };
            };
        };
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Backfill"];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getBackfill: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Backfill"];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    cancelBackfill: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Backfill"];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getNextExecutionTimes: {
        parameters: {
            query?: {
                count?: number;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": number[];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    pauseScheduleWithGet: {
        parameters: {
            query?: {
                reason?: string;
                until?: number | string;
                /** @description Clears a `reason` or `until` that is not given, instead of keeping it */
                replace?: boolean;
            };
            header?: {
                /** @description The `ETag` that you read. Answers 412 if it has changed since */
                "if-match"?: string;
                /** @description `*` creates only: answers 412 if it exists */
                "if-none-match"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    pauseSchedule: {
        parameters: {
            query?: {
                reason?: string;
                until?: number | string;
                /** @description Clears a `reason` or `until` that is not given, instead of keeping it */
                replace?: boolean;
            };
            header?: {
                /** @description The `ETag` that you read. Answers 412 if it has changed since */
                "if-match"?: string;
                /** @description `*` creates only: answers 412 if it exists */
                "if-none-match"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    rerunSlot: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat with the same key within a day returns the first request's result, and starts nothing. */
                "idempotency-key"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RerunRequestInput"];
            };
        };
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Rerun"];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    resumeScheduleWithGet: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` that you read. Answers 412 if it has changed since */
                "if-match"?: string;
                /** @description `*` creates only: answers 412 if it exists */
                "if-none-match"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    resumeSchedule: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` that you read. Answers 412 if it has changed since */
                "if-match"?: string;
                /** @description `*` creates only: answers 412 if it exists */
                "if-none-match"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    rollBackSchedule: {
        parameters: {
            query: {
                /** @description A revision from the change log */
                to: number;
            };
            header?: {
                /** @description The `ETag` that you read. Answers 412 if it has changed since */
                "if-match"?: string;
                /** @description `*` creates only: answers 412 if it exists */
                "if-none-match"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Schedule"];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    runSchedule: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat with the same key within a day returns the first request's result, and starts nothing. */
                "idempotency-key"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SlotRecord"];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getScheduleStats: {
        parameters: {
            query?: {
                /** @description Only slots at or after this time */
                from?: number | string;
                /** @description Only slots at or before this time */
                to?: number | string;
                /** @description For the days; the schedule's by default */
                zoneId?: string;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ScheduleStats"];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    cancelWaitingSlot: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
                executionId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ScheduledRun"];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getTagsInUse: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Tag"][];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getWarnings: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["WarningsRequestInput"];
            };
        };
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Warnings"];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getTaskLogs: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                taskId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TaskExecLog"][];
                };
            };
            /** @description Done */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    addTaskLog: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                taskId: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": string;
            };
        };
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    generateToken: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    keyId: string;
                    keySecret: string;
                };
            };
        };
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        token: string;
                    };
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    logOut: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    searchWorkflows: {
        parameters: {
            query?: {
                query?: string;
                freeText?: string;
                sort?: string;
                start?: number;
                size?: number;
                /** @description With false, input and output are left empty, which is faster */
                payloads?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        totalHits: number;
                        results: components["schemas"]["WorkflowSummary"][];
                    };
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getWorkflow: {
        parameters: {
            query?: {
                includeTasks?: boolean;
            };
            header?: never;
            path: {
                workflowId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Workflow"];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    terminateWorkflow: {
        parameters: {
            query?: {
                reason?: string;
                /** @description Also start the definition's failureWorkflow */
                triggerFailureWorkflow?: boolean;
            };
            header?: never;
            path: {
                workflowId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    restartWorkflow: {
        parameters: {
            query?: {
                useLatestDefinitions?: boolean;
            };
            header?: never;
            path: {
                workflowId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    retryWorkflow: {
        parameters: {
            query?: {
                resumeSubworkflowTasks?: boolean;
            };
            header?: never;
            path: {
                workflowId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getZones: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Default Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ZoneTable"];
                };
            };
            /** @description The request was refused; the message says why */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description The request failed; `retryable` says whether it may succeed later */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
}
