/** The built-in engine: its stores, loops and routes, and the face that it shows the scheduler. */

import { systemClock } from '../common/clock.js';
import type { Service } from '../common/lifecycle.js';
import { HttpCaller } from '../engine/http-call/http-caller.js';
import { JOB_QUEUE_PREFIX } from '../engine/model/queues.js';
import { Commits } from '../engine/running/commits.js';
import { JobRunner } from '../engine/running/job-runner.js';
import { jobPerformer } from '../engine/running/perform-job.js';
import { PollLog } from '../engine/running/poll-log.js';
import { TimerLoop } from '../engine/running/timer-loop.js';
import { Waiters } from '../engine/running/waiters.js';
import { Sandbox } from '../engine/sandbox/sandbox.js';
import { Secrets } from '../engine/secrets/secrets.js';
import type { QueueStore } from '../engine/store.js';
import { SynchronousStarts } from '../engine/synchronous-starts.js';
import { TaskQueues } from '../engine/task-queues.js';
import { TaskUpdates } from '../engine/task-updates.js';
import { TestRuns } from '../engine/test-runs.js';
import { WorkflowControl } from '../engine/workflow-control.js';
import { WorkflowQueries } from '../engine/workflow-queries.js';
import type { Routes } from '../http/api.js';
import { conductorOnlyRoutes } from '../http/routes/conductor-only.js';
import { pollRoutes, queueRoutes } from '../http/routes/task-queues.js';
import { taskRoutes, taskUpdateRoutes } from '../http/routes/tasks.js';
import { workflowBulkRoutes, workflowControlRoutes, workflowRetryRoutes } from '../http/routes/workflow-control.js';
import { workflowReadRoutes, workflowSearchRoutes } from '../http/routes/workflow-queries.js';
import { synchronousStartRoutes, workflowStartRoutes } from '../http/routes/workflow-starts.js';
import type { WorkflowStarter } from '../scheduler/workflow-starter.js';
import type { Database } from '../storage/database.js';
import { sqlExecutionStore } from '../storage/engine/execution-store.js';
import { sqlQueueStore } from '../storage/engine/queue-store.js';
import { readReports, reportsOf } from '../storage/engine/reports.js';
import { Snapshots } from '../storage/engine/snapshots.js';
import { sqlWorkflowReader } from '../storage/engine/workflow-reader.js';
import { builtInHistory } from '../storage/retention/built-in-history.js';
import { wireMetadata } from './metadata.js';
import type { EnginePart, Platform } from './part.js';

const STARTS_AT_ONCE = 100_000;
/** More than the sandbox has threads, so that results share commits. */
const SCRIPTS_AT_ONCE = 32;

function starterOn(control: WorkflowControl, queries: WorkflowQueries, database: Database): WorkflowStarter {
  return {
    capacity: () => STARTS_AT_ONCE,
    async start(starts, startLog) {
      const outcomes = await control.startMany(
        starts.map(({ executionId, request }) => ({
          id: executionId,
          request,
          ancestry: request.workflowDef && { hasSavedDefinition: true },
        })),
        startLog.confirmLease,
      );
      return outcomes.map((outcome) =>
        typeof outcome === 'string'
          ? { kind: 'started', workflowId: outcome }
          : { kind: 'refused', reason: outcome.message },
      );
    },
    statuses: (ids) => queries.statuses(ids),
    reports: (requests) =>
      readReports(
        database,
        requests.map(({ workflowId }) => workflowId),
      ),
    terminate: (id, reason) => control.terminateIfRunning(id, reason),
  };
}

function wireJobs(
  { settings, clock, log }: Platform,
  queues: QueueStore,
  commits: Commits,
  secrets: Secrets,
): [Sandbox, JobRunner] {
  const { httpConcurrency, lease, pollInterval } = settings.engine;
  const sandbox = new Sandbox(settings.sandbox);
  const jobs = new JobRunner({
    queues,
    commits,
    secrets,
    perform: jobPerformer(sandbox, new HttpCaller(settings.httpTask)),
    clock,
    wallClock: systemClock,
    log,
    capacity: { http: httpConcurrency, script: SCRIPTS_AT_ONCE },
    lease,
    interval: pollInterval,
  });
  return [sandbox, jobs];
}

function routesOn(
  control: WorkflowControl,
  queries: WorkflowQueries,
  queues: TaskQueues,
  updates: TaskUpdates,
): Routes[] {
  return [
    workflowStartRoutes(control),
    workflowReadRoutes(queries),
    workflowSearchRoutes(queries),
    workflowControlRoutes(control),
    workflowRetryRoutes(control),
    workflowBulkRoutes(control, queries),
    pollRoutes(queues),
    queueRoutes(queues),
    taskUpdateRoutes(updates, queues, queries),
    taskRoutes(updates),
    conductorOnlyRoutes,
  ];
}

export function wireEngine(platform: Platform): EnginePart {
  const { settings, database, historyWriter, clock, log, stopping } = platform;
  const { pollInterval, maxTasks } = settings.engine;
  const secrets = new Secrets(settings.secrets.directory, settings.secretVariables);
  const { metadata, checks, routes: metadataRoutes } = wireMetadata(platform, secrets);
  const snapshots = new Snapshots();
  const store = sqlExecutionStore(database, snapshots, (tx, changes) => historyWriter.push(tx, reportsOf(changes)));
  historyWriter.receiveFrom((tx, ids) => readReports(tx, ids, 'lock'));
  const reader = sqlWorkflowReader(database, snapshots);
  const queueStore = sqlQueueStore(database);

  // A caller waits in real time, whatever the database's clock does.
  const pollers = new Waiters(systemClock, pollInterval, stopping);
  const watchers = new Waiters(systemClock, pollInterval, stopping);
  const polls = new PollLog(queueStore, clock, log);
  const commits: Commits = new Commits({
    store,
    clock,
    log,
    maxTasks,
    catalog: () => metadata.catalog(),
    isPolled: (taskType, domain) => polls.isPolled(taskType, domain),
    committed(runs) {
      timers.notice(runs);
      for (const { workflow } of runs) watchers.wake(workflow.rootId ?? workflow.id);
    },
  });
  const timers = new TimerLoop({ store, commits, clock, log, interval: pollInterval });
  platform.events.on('clockCorrected', () => timers.noteClockCorrection());
  const [sandbox, jobs] = wireJobs(platform, queueStore, commits, secrets);
  const stopListening = queueStore.onQueued((queue) =>
    queue.startsWith(JOB_QUEUE_PREFIX) ? jobs.claiming.wake() : pollers.wake(queue),
  );
  const lastCommits: Service = {
    start: async () => {},
    async stop() {
      stopListening();
      await commits.drained();
    },
  };

  const control = new WorkflowControl(commits);
  const queries = new WorkflowQueries(reader);
  return {
    definitionChecks: checks,
    starter: starterOn(control, queries, database),
    history: builtInHistory(database),
    services: [lastCommits, sandbox, polls.loop, timers.loop, jobs],
    checks: [timers.loop, jobs.claiming, jobs.renewing],
    routes: [
      ...metadataRoutes,
      ...routesOn(
        control,
        queries,
        new TaskQueues(queueStore, commits, pollers, polls, secrets),
        new TaskUpdates(reader, commits, secrets),
      ),
      synchronousStartRoutes(
        control,
        new SynchronousStarts(reader, watchers, systemClock),
        new TestRuns(control, commits, watchers),
      ),
    ],
  };
}
