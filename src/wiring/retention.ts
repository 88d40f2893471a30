/** The cleaner, its lock and its routes, over whichever engine runs the workflows. */

import { SECOND } from '../common/clock.js';
import { StartupError } from '../common/errors.js';
import type { Service } from '../common/lifecycle.js';
import type { Gauge } from '../http/gauge.js';
import { erasureRoutes } from '../http/routes/erasures.js';
import { legalHoldRoutes } from '../http/routes/legal-holds.js';
import { retentionRoutes } from '../http/routes/retention.js';
import { archiveRoutes } from '../http/routes/retention-archive.js';
import { terminateRemoveRoutes } from '../http/routes/terminate-remove.js';
import { workflowRemovalRoutes } from '../http/routes/workflow-removal.js';
import { DatabaseLock } from '../locks/database.js';
import { LocalLock } from '../locks/local.js';
import type { Lock } from '../locks/lock.js';
import { noopLock } from '../locks/noop.js';
import { Archive } from '../retention/archive/archive.js';
import { ArchiveReader } from '../retention/archive/archive-reader.js';
import { FolderStore } from '../retention/archive/folder-store.js';
import type { ObjectStore } from '../retention/archive/object-store.js';
import { Erasure } from '../retention/erasure/erasure.js';
import type { History } from '../retention/history.js';
import { Holds } from '../retention/holds.js';
import { Housekeeping } from '../retention/housekeeping.js';
import { LegalHolds } from '../retention/legal-holds.js';
import { ManualDelete } from '../retention/manual-delete.js';
import { Overview, settingWarnings } from '../retention/overview.js';
import { Remover } from '../retention/remover.js';
import { hasAutomaticPasses } from '../retention/settings.js';
import { StepwiseExecutions } from '../retention/stepwise-executions.js';
import { type CleanerContext, WorkflowHistoryCleaner } from '../retention/workflow-history-cleaner.js';
import { SqlErasureStore } from '../storage/retention/erasure-store.js';
import { SqlLeaseStore } from '../storage/retention/lease-store.js';
import type { PassListener } from '../storage/retention/pass-store.js';
import { retentionStores } from '../storage/retention/stores.js';
import { restorePause } from '../storage/transfer/marks.js';
import type { EnginePart, Part, Platform } from './part.js';
import { archiveDiagnosis, lockDiagnosis } from './retention-diagnoses.js';

async function chooseLock({ settings, database, clock }: Platform): Promise<Lock> {
  const { lockType, zooKeeperServers, zooKeeperSessionTimeout: sessionTimeout } = settings.retention;
  const needed = (key: string, value: string | undefined): string => {
    if (value) return value;
    throw new StartupError(`conductor.workflow-history-cleanup.lock-type is ${lockType}, which needs ${key}`);
  };
  switch (lockType) {
    case 'noop':
      return noopLock;
    case 'local':
      return new LocalLock(clock);
    case 'database':
      return new DatabaseLock(new SqlLeaseStore(database), clock);
    case 'redis':
      return new (await import('../locks/redis.js')).RedisLock(needed('downbeat.redis.url', settings.redis.url));
    case 'zookeeper': {
      const servers = needed('downbeat.zookeeper.servers', zooKeeperServers);
      return new (await import('../locks/zookeeper.js')).ZooKeeperLock({ servers, sessionTimeout }, clock);
    }
  }
}

async function chooseArchiveStore({ settings }: Platform): Promise<ObjectStore | undefined> {
  const { archiveDirectory, archiveUrl, archiveEndpoint } = settings.retention;
  const key = 'conductor.workflow-history-cleanup.archive';
  if (archiveDirectory && archiveUrl) throw new StartupError(`Set either ${key}-directory or ${key}-url, not both`);
  if (archiveUrl) return new (await import('../s3/s3-store.js')).S3Store(archiveUrl, archiveEndpoint);
  if (archiveEndpoint) throw new StartupError(`${key}-endpoint needs ${key}-url, such as s3://bucket/prefix`);
  return archiveDirectory ? new FolderStore(archiveDirectory) : undefined;
}

async function contextOf(
  platform: Platform,
  history: History,
  archiveStore?: ObjectStore,
  onPassEnded?: PassListener,
): Promise<CleanerContext> {
  const { database, clock, clockGuard, log, events } = platform;
  const { zooKeeperServers: _, zooKeeperSessionTimeout: __, ...settings } = platform.settings.retention;
  const stores = retentionStores(database, onPassEnded);
  const executions =
    'executions' in history ? history.executions : new StepwiseExecutions(history.remote, stores.notes, clock);
  const remover = new Remover(executions, archiveStore && new Archive(archiveStore, clock), events);
  const lock = await chooseLock(platform);
  const guards = { lock, clockGuard, restorePause: restorePause(database, 'cleaner') };
  return { settings, index: history.index, executions, remover, stores, ...guards, clock, log, events };
}

function gaugesOf({ settings, stores, clock }: CleanerContext, overview: Overview): Gauge[] {
  const startedAt = clock.now();
  return [
    {
      name: 'downbeat_cleanup_seconds_since_good_pass',
      help: 'Since a real pass last completed, or since this node started if none has. Absent without automatic passes.',
      read: async () =>
        hasAutomaticPasses(settings)
          ? (clock.now() - ((await stores.passes.lastGoodPassTime()) ?? startedAt)) / SECOND
          : undefined,
    },
    {
      name: 'downbeat_cleanup_backlog_workflows',
      help: 'Finished workflows that are past the cut-off. Absent while the cleaner is off.',
      read: async () => (settings.enabled ? (await overview.backlog())?.pastCutOff : undefined),
    },
  ];
}

export async function wireRetention(
  platform: Platform,
  { history, starter }: EnginePart,
  onPassEnded?: PassListener,
): Promise<Part> {
  const { database, clock, log, stopping } = platform;
  const archiveStore = await chooseArchiveStore(platform);
  const context = await contextOf(platform, history, archiveStore, onPassEnded);
  const { settings, executions, remover, stores, lock } = context;
  const cleaner = new WorkflowHistoryCleaner(context);
  const housekeeping = new Housekeeping(context, cleaner);
  const overview = new Overview(context, cleaner);
  const manualDelete = new ManualDelete(executions, remover, stores.holds);
  const startUp: Service = {
    async start() {
      for (const warning of settingWarnings(settings)) log.warn({ warning }, 'Check the retention settings');
      if (database.dialect !== 'sqlite') return;
      // A SQLite file has one process, so a lease or a running pass in it was left by one that died.
      await new SqlLeaseStore(database).dropAll();
      await cleaner.closeAbandonedPasses(Number.MAX_SAFE_INTEGER);
    },
    async stop() {
      archiveStore?.close?.();
      await lock.close();
    },
  };
  // Requests drain before services stop, and one of them may be waiting for a pass to end.
  stopping.addEventListener('abort', () => void cleaner.stop());
  return {
    services: [startUp, housekeeping.loop, cleaner],
    checks: [cleaner.loop, housekeeping.loop],
    routes: [
      retentionRoutes({ cleaner, overview, stores, holds: new Holds(stores.holds, executions, clock) }),
      legalHoldRoutes(new LegalHolds(stores.legalHolds, executions, clock), stores.legalHolds),
      archiveRoutes(new ArchiveReader(stores.audit, archiveStore)),
      erasureRoutes((request, caller) => new Erasure(context, new SqlErasureStore(database), request, caller).run()),
      workflowRemovalRoutes(manualDelete),
      terminateRemoveRoutes(starter, manualDelete),
    ],
    diagnoses: [lockDiagnosis(lock, settings.lockType, database), archiveDiagnosis(archiveStore)],
    gauges: gaugesOf(context, overview),
  };
}
