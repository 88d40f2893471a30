/** The attached engine without a scheduler in front of it, and workflows to try it on. */

import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished } from 'vitest';
import { systemClock } from '../../src/common/clock.js';
import { Events } from '../../src/common/events.js';
import { settingsFrom } from '../../src/config/settings.js';
import { wireAttached } from '../../src/wiring/attached.js';
import { defineWorkflow } from '../support/servers/workload.mjs';
import { testDatabase, testLog } from '../support/stores.js';

export const SHORT_SETTLING = { 'downbeat.conductor.settling-time': '1s' };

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

export const runsOf = (api, name) => search(api, `workflowType="${name}"`);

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

/** A ledger in memory. `sentAt` has each record's note, and `groups` the ids of each call. */
export function ledgerOf({ known = [], clock = systemClock, holds = (_id) => true } = {}) {
  const ledger = {
    sentAt: new Map(),
    groups: [],
    confirmLease() {},
    knownRunIds: async () => known,
    async noteSending(ids) {
      ledger.groups.push([...ids]);
      for (const id of ids) ledger.sentAt.set(id, clock.now());
      return new Set(ids.filter(holds));
    },
  };
  return ledger;
}

/** Tries once, and keeps or clears the slot's `sentAt` as the scheduler does. */
export async function attempt(starter, slot, ledger) {
  const [outcome] = await starter.start([{ ...slot, sentAt: ledger.sentAt.get(slot.executionId) }], ledger);
  if (!outcome.inDoubt) ledger.sentAt.delete(slot.executionId);
  return outcome;
}

/** Brings a deferred start back until it has started or been refused. */
export async function seeThrough(starter, slot, ledger = ledgerOf()) {
  for (;;) {
    const outcome = await attempt(starter, slot, ledger);
    if (outcome.kind !== 'deferred') return outcome;
    await sleep(Math.max((outcome.retryAt ?? 0) - Date.now(), 50));
  }
}

export function recordingLog() {
  const lines = [];
  const writer = (level) => (fields, message) => lines.push({ level, message, ...fields });
  return { lines, debug: () => {}, info: writer('info'), warn: writer('warn'), error: writer('error') };
}
