/** The attached engine without a scheduler in front of it, and workflows to try it on. */

import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished } from 'vitest';
import { systemClock } from '../../src/common/clock.js';
import { Events } from '../../src/common/events.js';
import { settingsFrom } from '../../src/config/settings.js';
import { wireAttached } from '../../src/wiring/attached.js';
import { cleanup } from '../retention/harness.js';
import { testApp } from '../support/app.js';
import { defineWorkflow } from '../support/servers/workload.mjs';
import { testDatabase, testLog } from '../support/stores.js';

/** Elasticsearch takes a second to show a new entry. */
export const settlingFor = (server) => ({ 'downbeat.conductor.settling-time': server.hasSearchServer ? '3s' : '1s' });

export const uniqueName = (prefix = 'flow') => `${prefix}_${randomUUID().slice(0, 8)}`;

/** Defines a workflow under a new name. By default it waits for a worker, and so stays RUNNING. */
export async function newWorkflow(api, tasks = [uniqueName('task')], name = uniqueName()) {
  await defineWorkflow(api, name, tasks);
  return name;
}

export const NOOP = [{ name: 'nothing', type: 'NOOP' }];

export const calling = (name, more = {}) => [
  { name: 'child', type: 'SUB_WORKFLOW', subWorkflowParam: { name, version: 1 }, ...more },
];

export async function search(api, query) {
  return (await api.get(`/api/workflow/search?size=5000&query=${encodeURIComponent(query)}`)).results;
}

/** Compared here, because an index may misread the name. */
export const runsOf = async (api, name) =>
  (await search(api, 'startTime>0')).filter((hit) => hit.workflowType === name);

/** Starts workflows one after the other, and waits until the index lists them as completed. */
export async function completedRuns(api, name, count) {
  const ids = [];
  while (ids.length < count) {
    const id = await api.post('/api/workflow', { name });
    await expect.poll(async () => (await api.get(`/api/workflow/${id}`)).status).toBe('COMPLETED');
    ids.push(id);
  }
  const completed = async () => (await runsOf(api, name)).filter((hit) => hit.status === 'COMPLETED');
  await expect.poll(completed, { interval: 200 }).toHaveLength(count);
  return ids;
}

export async function attachedEngine(url, { settings = {}, clock = systemClock, log = testLog } = {}) {
  const events = new Events();
  const database = await testDatabase();
  const stopping = new AbortController();
  const platform = {
    database,
    settings: settingsFrom(settings),
    clock,
    log,
    events,
    stopping: stopping.signal,
  };
  const part = wireAttached(platform, url);
  onTestFinished(async () => {
    for (const service of part.services.toReversed()) await service.stop();
  });
  for (const service of part.services) await service.start();
  const health = () => part.checks[0].health();
  await expect.poll(() => health().message ?? '').not.toMatch(/not answered yet|no reply within/);
  return { ...part, database, events, health, stopping };
}

export function slotOf(name, request = {}) {
  const executionId = randomUUID();
  const input = { ...request.input, _executionId: executionId };
  return { orgId: 'default', executionId, request: { name, taskToDomain: {}, priority: 0, ...request, input } };
}

/** A start log in memory. `sentAt` has each record's note, and `groups` the ids of each call. */
export function startLogOf({ known = [], clock = systemClock, holds = (_id) => true } = {}) {
  const startLog = {
    sentAt: new Map(),
    groups: [],
    confirmLease() {},
    knownRunIds: async () => known,
    async noteSending(ids) {
      startLog.groups.push([...ids]);
      for (const id of ids) startLog.sentAt.set(id, clock.now());
      return new Set(ids.filter(holds));
    },
  };
  return startLog;
}

/** Tries once, and keeps or clears the slot's `sentAt` as the scheduler does. */
export async function attempt(starter, slot, startLog) {
  const [outcome] = await starter.start([{ ...slot, sentAt: startLog.sentAt.get(slot.executionId) }], startLog);
  if (!outcome.inDoubt) startLog.sentAt.delete(slot.executionId);
  return outcome;
}

/** Brings a deferred start back until it has started or been refused. */
export async function seeThrough(starter, slot, startLog = startLogOf()) {
  for (;;) {
    const outcome = await attempt(starter, slot, startLog);
    if (outcome.kind !== 'deferred') return outcome;
    await sleep(Math.max((outcome.retryAt ?? 0) - Date.now(), 50));
  }
}

export function recordingLog() {
  const lines = [];
  const writer = (level) => (fields, message) => lines.push({ level, message, ...fields });
  return { lines, debug: () => {}, info: writer('info'), warn: writer('warn'), error: writer('error') };
}

/** Those of the workflows that Conductor still serves. */
export async function remaining(api, ids) {
  const statuses = await Promise.all(ids.map(async (id) => (await api.call('GET', `/api/workflow/${id}`)).status));
  return ids.filter((_, place) => statuses[place] === 200);
}

/** An attached Downbeat whose cleaner is on. `pass` saves the rules, and answers the report. */
export async function attachedCleaner(url, settings = {}) {
  const app = await testApp({ settings: cleanup({ 'downbeat.conductor.url': url, ...settings }) });
  const pass = async (rules = []) => {
    await app.put('/api/retention/rules', rules);
    return app.post('/api/retention/runs?wait=true');
  };
  return { ...app, pass };
}
