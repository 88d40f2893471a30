/** What every feature is given once the database is open. */

import { ClockGuard } from '../common/clock-guard.js';
import { Events } from '../common/events.js';
import type { Log } from '../common/log.js';
import type { Settings } from '../config/settings.js';
import { clockStore } from '../storage/clock-store.js';
import type { Database } from '../storage/database.js';
import { HistoryWriter } from '../storage/scheduler/history/writer.js';
import type { Platform } from './part.js';

export function platformOn(database: Database, settings: Settings, log: Log): Omit<Platform, 'stopping'> {
  const [{ clock }, events] = [database, new Events()];
  const delay = settings.server.clockJumpDelay;
  const clockGuard = new ClockGuard(clockStore(database), { delay, clock, log, events });
  return { settings, database, clock, clockGuard, historyWriter: new HistoryWriter(database, events), log, events };
}
