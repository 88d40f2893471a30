/** Prometheus metrics, counted from the features' events. The number of series is bounded. */

import { Counter, Gauge as GaugeMetric, Histogram, Registry } from 'prom-client';
import { SECOND } from '../common/clock.js';
import type { Events } from '../common/events.js';
import { OUTCOMES } from '../wire/runs.js';
import { SKIP_REASONS, SLOT_ORIGINS } from '../wire/slots.js';
import type { Gauge } from './gauge.js';
import { shareWhilePending, within } from './probing.js';

const GAUGE_TIMEOUT = 3 * SECOND;
const SECONDS_BUCKETS = [0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 3600];
const RUN_BUCKETS = [0.1, 1, 5, 15, 60, 300, 900, 1800, 3600, 7200, 21_600, 86_400];

/** Each known series starts at 0, so that `increase()` sees its first step. */
function counter(registry: Registry, name: string, help: string, series: Record<string, string>[]): Counter {
  const metric = new Counter({ name, help, labelNames: Object.keys(series[0] ?? {}), registers: [registry] });
  for (const labels of series) metric.inc(labels, 0);
  return metric;
}

function histogram(
  registry: Registry,
  name: string,
  help: string,
  label: string,
  buckets = SECONDS_BUCKETS,
): Histogram {
  return new Histogram({ name, help, labelNames: [label], buckets, registers: [registry] });
}

function countSlots(registry: Registry, events: Events): void {
  const started = { outcome: 'started', reason: '' };
  const failed = { outcome: 'failed', reason: '' };
  const skipped = SKIP_REASONS.map((reason) => ({ outcome: 'skipped', reason }));
  const slots = counter(registry, 'downbeat_slots_total', 'Slots by outcome, and for skips by reason.', [
    started,
    failed,
    ...skipped,
  ]);
  const lateness = histogram(registry, 'downbeat_slot_lateness_seconds', 'From slot plus jitter to start.', 'origin');
  const pauses = counter(registry, 'downbeat_automatic_pauses_total', 'Schedules that paused themselves.', []);
  for (const origin of SLOT_ORIGINS) lateness.zero({ origin });

  events.on('slotStarted', (slot) => {
    slots.inc(started);
    lateness.observe({ origin: slot.origin }, Math.max(slot.lateness, 0) / SECOND);
  });
  events.on('slotFailed', () => slots.inc(failed));
  events.on('slotsSkipped', ({ reason, count }) => slots.inc({ outcome: 'skipped', reason }, count ?? 1));
  events.on('schedulePausedItself', () => pauses.inc());
}

function countRuns(registry: Registry, events: Events): void {
  const outcomes = OUTCOMES.filter((outcome) => !['waiting', 'running', 'skipped'].includes(outcome));
  const series = outcomes.map((outcome) => ({ outcome }));
  const runs = counter(registry, 'downbeat_runs_total', 'Runs of schedules that ended, by outcome.', series);
  const durations = histogram(registry, 'downbeat_run_duration_seconds', 'Their durations.', 'outcome', RUN_BUCKETS);
  events.on('runEnded', ({ outcome, duration }) => {
    runs.inc({ outcome });
    if (duration !== undefined) durations.observe({ outcome }, Math.max(duration, 0) / SECOND);
  });
}

function countCleaning(registry: Registry, events: Events): void {
  const deleted = counter(registry, 'downbeat_workflows_deleted_total', 'Workflows deleted.', [
    { by: 'cleaner' },
    { by: 'request' },
  ]);
  const passes = counter(registry, 'downbeat_cleanup_passes_total', 'Passes of the cleaner, without dry runs.', [
    { outcome: 'succeeded' },
    { outcome: 'failed' },
  ]);
  events.on('workflowsDeleted', ({ count, by }) => deleted.inc({ by }, count));
  events.on('passEnded', ({ succeeded, dryRun }) => {
    if (!dryRun) passes.inc({ outcome: succeeded ? 'succeeded' : 'failed' });
  });
}

function countConductorCalls(registry: Registry, events: Events): void {
  const calls = new Counter({
    name: 'downbeat_conductor_calls_total',
    help: 'Calls to the attached Conductor, by the class of their status; "none" when no reply came.',
    labelNames: ['operation', 'status'],
    registers: [registry],
  });
  const durations = histogram(registry, 'downbeat_conductor_call_seconds', 'Duration of those calls.', 'operation');
  events.on('conductorCalled', ({ operation, status, duration }) => {
    calls.inc({ operation, status: status === undefined ? 'none' : `${Math.floor(status / 100)}xx` });
    durations.observe({ operation }, duration / SECOND);
  });
}

/** A gauge that fails or is slow is left out, so that the rest are still scraped during an outage. */
function offer(registry: Registry, gauge: Gauge): void {
  const { name, help, label, labels = [] } = gauge;
  const read = shareWhilePending(async () => gauge.read());
  new GaugeMetric({
    name,
    help,
    labelNames: label ? [label] : labels,
    registers: [registry],
    async collect() {
      const reading = await within(GAUGE_TIMEOUT, read()).catch(() => undefined);
      this.reset();
      this.remove({});
      if (typeof reading === 'number') this.set(reading);
      else if (Array.isArray(reading)) for (const series of reading) this.set(series.labels, series.value);
      else if (reading && label) for (const [key, value] of Object.entries(reading)) this.set({ [label]: key }, value);
    },
  });
}

export function createMetrics(events: Events, gauges: readonly Gauge[]): Registry {
  const registry = new Registry();
  countSlots(registry, events);
  countRuns(registry, events);
  countCleaning(registry, events);
  countConductorCalls(registry, events);
  for (const gauge of gauges) offer(registry, gauge);
  return registry;
}
