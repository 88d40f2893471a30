/** The files of deploy/, checked by the tools that read them. Nothing here builds an image or starts a unit. */

import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { loadSettings } from '../../src/config/load.js';
import { checkExposure } from '../../src/wiring/access.js';
import { testApp } from '../support/app.js';
import { Program } from '../support/servers/program.mjs';
import { findProgram } from '../support/servers.js';
import { scratchFolder } from '../support/stores.js';

const [promtool, systemdAnalyze] = [findProgram('promtool'), findProgram('systemd-analyze')];
const RULES = resolve('deploy/alerts.yml');
const { rules } = parse(readFileSync(RULES, 'utf8')).groups[0];

/** Series for 30 minutes, a value a minute, and the alerts that fire at the end. */
const scenarios = [
  [{}, []],
  [{ 'up{NODE}': '1x10 0x20' }, ['DownbeatDown', 'DownbeatNodeDown']],
  [{ 'up{job="downbeat",instance="b"}': '0x30' }, ['DownbeatNodeDown']],
  [{ 'downbeat_healthy{NODE,part="database"}': '1x20 0x10' }, ['DownbeatUnhealthy']],
  [{ 'downbeat_oldest_overdue_slot_seconds{NODE}': '0+60x30' }, ['DownbeatSlotOverdue']],
  [{ 'downbeat_slot_lateness_seconds_bucket{NODE,origin="cron",le="1"}': '0+90x30' }, ['DownbeatStartsLate']],
  [{ 'downbeat_slots_total{NODE,outcome="failed"}': '0x25 1x5' }, ['DownbeatStartsFailing']],
  [{ 'downbeat_slots_total{NODE,outcome="skipped",reason="missed"}': '3x25 4x5' }, ['DownbeatSlotsMissed']],
  [{ 'downbeat_uptime_seconds{NODE}': '_x25 5+60x5' }, ['DownbeatSlotsMissed']],
  [{ 'downbeat_automatic_pauses_total{NODE}': '0x10 1x20' }, ['DownbeatSchedulePausedItself']],
  [{ 'downbeat_runs_total{NODE,outcome="failed"}': '0+20x30' }, ['DownbeatRunsFailing']],
  [{ 'downbeat_alerts_open{NODE,type="deadline-missed"}': '0x25 1x5' }, ['DownbeatDeadlineMissed']],
  [{ 'downbeat_alerts_open{NODE,type="schedule-blocked"}': '0x25 1x5' }, ['DownbeatScheduleBlocked']],
  [{ 'downbeat_schedule_last_outcome{NODE,schedule="a",outcome="failed"}': '1x30' }, ['DownbeatLastRunFailed']],
  [{ 'downbeat_alert_channel_failing{NODE,channel="a"}': '0x15 1x15' }, ['DownbeatAlertChannelFailing']],
  [{ 'downbeat_firing_paused{NODE}': '0x10 1x20' }, ['DownbeatFiringPaused']],
  [{ 'downbeat_unreadable_schedules{NODE}': '0x25 1x5' }, ['DownbeatScheduleUnreadable']],
  [{ 'downbeat_zone_data_warning{NODE,cause="differs"}': '1x30' }, ['DownbeatZoneData']],
  [{ 'downbeat_cleanup_seconds_since_good_pass{NODE}': '21600+60x30' }, ['DownbeatCleanerStalled']],
  [{ 'downbeat_conductor_calls_total{NODE,status="none"}': '0+50x30' }, ['DownbeatConductorFailing']],
];

const wellNode = {
  'up{NODE}': '1x30',
  'downbeat_uptime_seconds{NODE}': '9000+60x30',
  'downbeat_healthy{NODE,part="database"}': '1x30',
  'downbeat_oldest_overdue_slot_seconds{NODE}': '0x30',
  'downbeat_firing_paused{NODE}': '0x30',
  'downbeat_unreadable_schedules{NODE}': '0x30',
  'downbeat_slot_lateness_seconds_bucket{NODE,origin="cron",le="1"}': '0+100x30',
  'downbeat_slot_lateness_seconds_bucket{NODE,origin="cron",le="5"}': '0+100x30',
  'downbeat_slot_lateness_seconds_bucket{NODE,origin="cron",le="+Inf"}': '0+100x30',
  'downbeat_slots_total{NODE,outcome="failed"}': '2x30',
  'downbeat_slots_total{NODE,outcome="skipped",reason="missed"}': '3x30',
  'downbeat_slots_total{NODE,outcome="skipped",reason="paused"}': '0+60x30',
  'downbeat_runs_total{NODE,outcome="completed"}': '0+100x30',
  'downbeat_runs_total{NODE,outcome="failed"}': '0+1x30',
  'downbeat_alerts_open{NODE,type="deadline-missed"}': '0x30',
  'downbeat_schedule_last_outcome{NODE,schedule="b",outcome="completed"}': '1x30',
  'downbeat_alert_channel_failing{NODE,channel="a"}': '0x25 1x5',
  'downbeat_cleanup_seconds_since_good_pass{NODE}': '0+60x30',
  'downbeat_conductor_calls_total{NODE,status="2xx"}': '0+100x30',
  'downbeat_conductor_calls_total{NODE,status="none"}': '0+1x30',
};

function promtoolCase([changes, firing]) {
  const input_series = Object.entries({ ...wellNode, ...changes }).map(([series, values]) => ({
    series: series.replace('NODE', 'job="downbeat",instance="a"'),
    values,
  }));
  const exp_samples = firing.map((name) => ({ labels: `{alertname="${name}"}`, value: 1 }));
  const expr = 'count by (alertname) (ALERTS{alertstate="firing"})';
  return { interval: '1m', input_series, promql_expr_test: [{ expr, eval_time: '30m', exp_samples }] };
}

test.skipIf(!promtool)('each alert fires for its trouble, and none for a node that is well', async () => {
  const file = join(scratchFolder(), 'cases.yml');
  writeFileSync(file, stringify({ rule_files: [RULES], tests: scenarios.map(promtoolCase) }));
  await new Program(promtool, ['check', 'rules', RULES]).succeeded();
  await new Program(promtool, ['test', 'rules', file]).succeeded();
  expect(new Set(scenarios.flatMap(([, firing]) => firing))).toEqual(new Set(rules.map(({ alert }) => alert)));
});

test('the alerts and the manual name only metrics that the server has', async () => {
  const app = await testApp({ settings: { 'downbeat.metrics.per-schedule': true } });
  const offered = (await app.get('/metrics')).match(/(?<=^# TYPE )\w+/gm);
  const named = [RULES, 'docs/reference/production.md', 'docs/reference/alerts.md'].flatMap((file) =>
    readFileSync(file, 'utf8').match(/downbeat_\w+/g),
  );
  expect(new Set(named.map((name) => name.replace(/_bucket$/, '')))).toEqual(new Set(offered));
});

test.skipIf(!systemdAnalyze)('systemd has nothing to say against the unit', async () => {
  const verify = new Program(systemdAnalyze, ['verify', resolve('deploy/downbeat.service')]);
  await verify.succeeded();
  expect(verify.output()).not.toContain('downbeat.service');
});

test("the image's and the Compose file's variables are settings that a node starts with", () => {
  const [, assignments] = /^ENV (.*)$/m.exec(readFileSync('deploy/Dockerfile', 'utf8'));
  const image = Object.fromEntries(assignments.split(' ').map((assignment) => assignment.split('=')));
  const { services } = parse(readFileSync('deploy/compose.yml', 'utf8'), { merge: true });
  for (const node of [services['node-1'], services['node-2']]) {
    const { settings, warnings } = loadSettings({ environment: { ...image, ...node.environment } });
    expect(warnings).toEqual([]);
    expect(() => checkExposure(settings)).not.toThrow();
    expect(new URL(settings.database.url).hostname).toBe('postgres');
    expect(node.ports[0]).toMatch(new RegExp(`:${settings.server.port}$`));
  }
});
