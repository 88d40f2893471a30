/** An existing Conductor server as the engine. */

import { MINUTE } from '../common/clock.js';
import { StartupError } from '../common/errors.js';
import { attachedChecks } from '../conductor/attached-checks.js';
import { Availability } from '../conductor/availability.js';
import { CleanedWorkflows } from '../conductor/cleaned-workflows.js';
import { ConductorClient, type Server, tokensFor } from '../conductor/client.js';
import { conductorDiagnoses } from '../conductor/diagnoses.js';
import { Endpoint } from '../conductor/endpoint.js';
import { Forwarder } from '../conductor/forwarder.js';
import { ConductorIndexQueue } from '../conductor/index-queue.js';
import { Monitor } from '../conductor/monitor.js';
import { Search } from '../conductor/search.js';
import { ConductorStarter } from '../conductor/starter.js';
import { watchForTwins } from '../conductor/twin-schedules.js';
import { WorkflowIndex } from '../conductor/workflow-index.js';
import { Workflows } from '../conductor/workflows.js';
import { passThroughRoutes, vetRemovers } from '../http/pass-through/routes.js';
import type { History } from '../retention/history.js';
import { scheduleNamesAmong } from '../storage/schedule-names.js';
import { needsCredentials } from './access.js';
import type { EnginePart, Platform } from './part.js';

const CLEANING_CONNECTIONS = 16;
/** Searches over years of history, and removals of large workflows, are slow. */
const SLOW_CALL_TIMEOUTS = 6;

function serverAt(url: string, { settings, clock, log, events, stopping }: Platform): Server {
  const { keyId, keySecret, caFile, connectTimeout, requestTimeout } = settings.conductor;
  if ((keyId === undefined) !== (keySecret === undefined)) {
    throw new StartupError(
      'A key needs both downbeat.conductor.key-id and downbeat.conductor.key-secret; only one is set.',
    );
  }
  const endpoint = new Endpoint({ url, caFile, connectTimeout });
  const server = { endpoint, availability: new Availability(clock, log), clock, events, stopping };
  return {
    ...server,
    tokens: keyId && keySecret ? tokensFor({ keyId, keySecret }, server, requestTimeout) : undefined,
  };
}

function historyOf(server: Server, timeout: number, { settings, log }: Platform): History {
  const client = new ConductorClient(server, { connections: CLEANING_CONNECTIONS, timeout, patience: MINUTE / 2 });
  const [search, workflows] = [new Search(client), new Workflows(client)];
  const { indexQueueSize, deleteIndexOnly } = settings.conductor;
  const indexQueue = new ConductorIndexQueue(search, indexQueueSize, log);
  return {
    index: new WorkflowIndex(search, workflows),
    remote: new CleanedWorkflows(workflows, search, indexQueue, deleteIndexOnly),
  };
}

export function wireAttached(platform: Platform, url: string): EnginePart {
  const { settings, database, log } = platform;
  const timeout = settings.conductor.requestTimeout;
  const server = serverAt(url, platform);
  const client = new ConductorClient(server, { connections: 2, timeout });
  const monitor = new Monitor(server, client, timeout, log);
  const upstream = new Forwarder(server, SLOW_CALL_TIMEOUTS * timeout);
  const authenticates = needsCredentials(settings);
  return {
    starter: new ConductorStarter(server, settings.conductor),
    definitionChecks: attachedChecks(server, new ConductorClient(server, { connections: 4, timeout })),
    history: historyOf(server, SLOW_CALL_TIMEOUTS * timeout, platform),
    // The monitor stops first, and closes the connections on which the other may be waiting.
    services: [watchForTwins(monitor, client, (names) => scheduleNamesAmong(database, names), log), monitor],
    checks: [monitor],
    diagnoses: conductorDiagnoses(
      new ConductorClient(server, { connections: 4, timeout }),
      monitor,
      settings.conductor,
    ),
    routes: [
      passThroughRoutes(upstream, authenticates),
      ...(server.tokens && !authenticates ? [vetRemovers(upstream)] : []),
    ],
  };
}
