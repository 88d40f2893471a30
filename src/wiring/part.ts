/** What each feature's wiring is given, and what it hands back to app.ts. */

import type { Clock } from '../common/clock.js';
import type { ClockGuard } from '../common/clock-guard.js';
import type { Diagnosis } from '../common/diagnosis.js';
import type { Events } from '../common/events.js';
import type { HealthCheck } from '../common/health.js';
import type { Service } from '../common/lifecycle.js';
import type { Log } from '../common/log.js';
import type { Settings } from '../config/settings.js';
import type { Routes } from '../http/api.js';
import type { Gauge } from '../http/gauge.js';
import type { History } from '../retention/history.js';
import type { WorkflowStarter } from '../scheduler/workflow-starter.js';
import type { Database } from '../storage/database.js';
import type { HistoryWriter } from '../storage/scheduler/history/writer.js';
import type { EngineChecks } from '../warnings/engine-checks.js';

export interface Platform {
  settings: Settings;
  database: Database;
  clock: Clock;
  /** The time for whatever deletes or prunes by age. */
  clockGuard: ClockGuard;
  /** Whoever must act in the transaction that changes the run history listens here. */
  historyWriter: HistoryWriter;
  log: Log;
  events: Events;
  /** Aborts when the server begins to stop, before requests drain: long polls end on it. */
  stopping: AbortSignal;
}

export interface Part {
  /** Started in this order, and stopped in the reverse. */
  services: Service[];
  checks: HealthCheck[];
  routes: Routes[];
  gauges?: Gauge[];
  /** Its lines in `downbeat doctor`. */
  diagnoses?: Diagnosis[];
}

/** Where workflows run: the built-in engine, or an attached server. */
export interface EnginePart extends Part {
  starter: WorkflowStarter;
  history: History;
  definitionChecks: EngineChecks;
}
