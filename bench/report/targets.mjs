/** The targets, and whether the stored figures meet them. Nothing else decides "met" or "missed". */

import { peerTitles } from '../peers/index.mjs';
import { duration, medians, number } from '../support/figures.mjs';

export const STORE_TITLES = { sqlite: 'SQLite', postgres: 'PostgreSQL' };

/** The peers that come closest. Without both, nobody can be called the fastest. */
const RIVALS = ['peers/bullmq/10000', 'peers/db-scheduler/10000'];
const FAULT_COUNTS = [
  ...['lost', 'doubled', 'early', 'failuresWithoutAlert', 'notInArchive', 'wrongOutcomes'],
  ...['overGroupLimit', 'groupSlotsLost'],
];
const DRIFT_MS = 100;
const GROWTH = 1.1;

const megabytes = (value) => `${number(value)} MB`;
const isFaultless = ({ lost, doubled, early }) => lost === 0 && doubled === 0 && early === 0;
const faultsIn = ({ slots, lost, doubled, early }) =>
  `${number(slots)} slots: ${lost} lost, ${doubled} doubled, ${early} early`;

/** `check` gets the medians of each case in `needs`, then all results, and answers what was measured and whether it meets the target. */
const row = (what, target, needs, check) => ({ what, target, needs, check });

function fastestPeer(results) {
  const measured = Object.keys(peerTitles).filter((peer) => results[`peers/${peer}/10000`]?.runs);
  const times = measured.map((peer) => ({ peer, ms: medians(results[`peers/${peer}/10000`].runs).lastMs }));
  return times.sort((a, b) => a.ms - b.ms)[0];
}

function herdRows(store, title) {
  const [what, plain] = [`Herd of 10,000, ${title}`, `herd/${store}/10000`];
  const againstPeers = (what, name) =>
    row(what, '5 times as fast as the fastest durable peer', [name, ...RIVALS], ([{ lastMs }], results) => {
      const { peer, ms } = fastestPeer(results);
      return [`${duration(lastMs)}: ${number(ms / lastMs)} times as fast as ${peer}`, ms / lastMs >= 5];
    });
  return [
    againstPeers(what, plain),
    againstPeers(`The same in a large installation, ${title}`, `${plain}-large`),
    row(what, 'No slower than version 0.1.0', [plain, `${plain}-released`], ([now, then]) =>
      atMost(1, now.lastMs, then.lastMs),
    ),
    row(
      `The same with policies, ${title}`,
      'Within twice the plain herd',
      [`${plain}-policies`, plain],
      ([real, base]) => atMost(2, real.lastMs, base.lastMs),
    ),
  ];
}

const atMost = (factor, ms, baseMs) => [
  `${duration(ms)} against ${duration(baseMs)}: ${number(ms / baseMs)} times`,
  ms <= factor * baseMs,
];

const atLeast = (factor, { perSecond }, base) => [
  `${number(perSecond)} a second against ${number(base.perSecond)}: ${number(perSecond / base.perSecond)} times`,
  perSecond >= factor * base.perSecond,
];

function bigHerdRows(what, store) {
  const [big, usual] = [`herd/${store}/100000`, `herd/${store}/10000`];
  return [
    row(what, 'At most 12 times the time of 10,000', [big, usual], ([{ lastMs }, base]) => [
      `${duration(lastMs)}, ${number(lastMs / base.lastMs)} times`,
      lastMs <= 12 * base.lastMs,
    ]),
    row(what, 'Under 500 MB', [big], ([{ peakMemoryMb }]) => [megabytes(peakMemoryMb), peakMemoryMb < 500]),
  ];
}

const steadyRows = (what, name) => [
  row(what, 'p99 lateness under 500 ms', [name], ([run]) => [
    `${duration(run.p99Ms)}; ${faultsIn(run)}; ${number(run.outcomesRecorded)} outcomes`,
    run.p99Ms < 500 && isFaultless(run) && run.outcomesRecorded === run.slots,
  ]),
  row(what, 'Not drifting', [name], ([run]) => [
    `p99 ${duration(run.firstP99Ms)} in the first minute, ${duration(run.lastP99Ms)} in the last`,
    run.lastP99Ms <= run.firstP99Ms + DRIFT_MS && isFaultless(run),
  ]),
];

const largeDatabaseRow = (what, name) =>
  row(what, 'No row lost', [name], ([{ tookMs, rowsLost }]) => [duration(tookMs), rowsLost === 0]);

const idleRows = (what, name) => [
  row(what, 'Under 1% of a core', [name], ([{ cpuPercent }]) => [`${number(cpuPercent)}%`, cpuPercent < 1]),
  row(what, 'Under 200 MB', [name], ([{ peakMemoryMb }]) => [megabytes(peakMemoryMb), peakMemoryMb < 200]),
  row(what, 'Ready within 2 s', [name], ([{ readyMs }]) => [duration(readyMs), readyMs <= 2000]),
  row(what, 'A page of search in 100 ms', [name], ([{ searchAllMs, searchWorkflowMs, searchNameMs }]) => [
    `${duration(searchAllMs)} unfiltered, ${duration(searchWorkflowMs)} by workflow, ${duration(searchNameMs)} by part of a name`,
    Math.max(searchAllMs, searchWorkflowMs, searchNameMs) <= 100,
  ]),
];

const cleanerRows = (what, name) => [
  row(what, '10,000 a second', [name], ([{ perSecond }]) => [`${number(perSecond)} a second`, perSecond >= 10_000]),
  row(what, 'Memory does not grow', [name], ([{ memoryAt50Mb, memoryAt100Mb }]) => [
    `${megabytes(memoryAt50Mb)} in the second quarter, ${megabytes(memoryAt100Mb)} in the last`,
    memoryAt100Mb <= memoryAt50Mb * GROWTH,
  ]),
  row(what, 'An every-second schedule under 1 s late', [name], ([{ lateWorstMs }]) => [
    `${duration(lateWorstMs)} at worst`,
    lateWorstMs < 1000,
  ]),
];

const requestRows = (store, title) => [
  row(
    `Large data and heavy requests, ${title}`,
    'An every-second schedule under 1 s late',
    [`overload/${store}`],
    ([run]) => [
      `${duration(run.worstLateMs)} at worst; ${run.startsAfterPause} starts after a pause`,
      run.worstLateMs < 1000 && run.startsAfterPause === 0 && !run.deadlocks,
    ],
  ),
  row(`Single saves from 16 clients, ${title}`, 'At least the rate of workflow starts', [`saves/${store}`], ([run]) => [
    `${number(run.createsPerSecond)} creates and ${number(run.updatesPerSecond)} updates a second, against ${number(run.startsPerSecond)}`,
    Math.min(run.createsPerSecond, run.updatesPerSecond) >= run.startsPerSecond,
  ]),
  ...[
    ['The load chart in 1 s', ({ loadMs }) => [duration(loadMs), loadMs < 1000]],
    ['Polled routes in 100 ms', ({ slowestPolledMs }) => [duration(slowestPolledMs), slowestPolledMs < 100]],
  ].map(([target, check]) =>
    row(`100,000 schedules, ${title}`, target, [`many-schedules/${store}`], ([run]) => check(run)),
  ),
  ...Object.entries({ export: 'Export', apply: 'Apply with no change' }).map(([command, words]) =>
    row(
      `${words} of 100,000 schedules, ${title}`,
      '5 times as fast as 0.1.0, under 500 MB',
      [`many-schedules/${store}`, `many-schedules/${store}-released`],
      ([now, then]) => againstRelease(now[`${command}Ms`], then[`${command}Ms`], now[`${command}MemoryMb`]),
    ),
  ),
];

const againstRelease = (ms, releasedMs, memoryMb) => [
  `${duration(ms)} against ${duration(releasedMs)}: ${number(releasedMs / ms)} times as fast; ${megabytes(memoryMb)}`,
  releasedMs / ms >= 5 && memoryMb < 500,
];

function levelling([run]) {
  const measures = [
    ['memoryMb', 'memory', megabytes],
    ['handles', 'handles', number],
    ['databaseMb', 'database', megabytes],
    ['fileMb', 'with its write-ahead log', megabytes],
  ].map(([key, word, show]) => ({ word, show, middle: run[`${key}Middle`], last: run[`${key}Last`] }));
  return [
    measures.map(({ word, show, middle, last }) => `${word} ${show(middle)}, then ${show(last)}`).join('; '),
    measures.every(({ middle, last }) => last <= middle * GROWTH),
  ];
}

const onEachStore = (rows) => Object.entries(STORE_TITLES).flatMap(([store, title]) => rows(store, title));

const TARGETS = [
  onEachStore(herdRows),
  onEachStore((store, title) => bigHerdRows(`Herd of 100,000, ${title}`, store)),
  onEachStore((store, title) => steadyRows(`2,000 every-second schedules, ${title}`, `steady/${store}`)),
  onEachStore((store, title) => idleRows(`1,000,000 idle schedules, ${title}`, `idle/${store}`)),
  onEachStore(requestRows),
  onEachStore((store, title) =>
    row(`5,000,000 history rows, ${title}`, 'Every list in 100 ms', [`history/${store}`], ([{ slowestMs }]) => [
      duration(slowestMs),
      slowestMs <= 100,
    ]),
  ),
  onEachStore((store, title) => cleanerRows(`Cleaning 1,000,000 workflows, ${title}`, `cleaner/${store}`)),
  onEachStore((store, title) =>
    Object.entries({ folder: 'a folder', s3: 'S3' }).map(([kind, where]) =>
      row(
        `Cleaning into ${where}, ${title}`,
        'Half the rate without an archive',
        [`archive/${kind}/${store}`, `archive/none/${store}`],
        ([archiving, plain]) => atLeast(0.5, archiving, plain),
      ),
    ),
  ),
  onEachStore((store, title) =>
    row(`The API during a herd, ${title}`, 'p99 under 250 ms', [`api/${store}`], ([{ p99Ms }]) => [
      duration(p99Ms),
      p99Ms < 250,
    ]),
  ),
  row(
    'Attached herd of 1,000, MySQL and Elasticsearch',
    'Within 1.2 times a bare client',
    ['attached/downbeat', 'attached/bare'],
    ([ours, bare]) => atMost(1.2, ours.lastMs, bare.lastMs),
  ),
  row(
    'Attached herd of 1,000, PostgreSQL',
    "Sooner than Conductor's tuned scheduler",
    ['conductor-scheduler/downbeat', 'conductor-scheduler/conductor'],
    ([ours, theirs]) => [`${duration(ours.lastMs)} against ${duration(theirs.lastMs)}`, ours.lastMs < theirs.lastMs],
  ),
  [100, 5000].map((queueSize) =>
    row(
      `Cleaning Conductor on MySQL and Elasticsearch, index queue of ${number(queueSize)}`,
      "80% of a bare client's rate, and nothing left in the index",
      ['downbeat', 'bare'].map((client) => `attached-cleaner/queue-${queueSize}/${client}`),
      ([ours, bare]) => {
        const [rates, isFast] = atLeast(0.8, ours, bare);
        const rest = `${number(ours.hoursForMillion)} hours for a million; ${ours.entriesLeft} entries left`;
        return [`${rates}; ${rest}`, isFast && ours.entriesLeft === 0];
      },
    ),
  ),
  onEachStore((store, title) => [
    row(`Upgrading running nodes, ${title}`, 'No slot lost or doubled', [`upgrade/running-${store}`], ([run]) => [
      faultsIn(run),
      isFaultless(run),
    ]),
    largeDatabaseRow(`Migrating 100,000 schedules and 1,000,000 workflows, ${title}`, `upgrade/large-${store}`),
  ]),
  largeDatabaseRow('Copying that database from SQLite to PostgreSQL', 'upgrade/copy'),
  onEachStore((store, title) =>
    row(`Workers, ${title}`, "10 times Conductor's rate", [`workers/${store}`, 'workers/conductor'], ([ours, theirs]) =>
      atLeast(10, ours, theirs),
    ),
  ),
  onEachStore((store, title) =>
    row(
      `One schedule on an idle server, ${title}`,
      'Under 100 ms late',
      [`lateness/${store}`],
      ([{ p50Ms, worstMs }]) => [`median ${duration(p50Ms)}, worst ${duration(worstMs)}`, worstMs < 100],
    ),
  ),
  row('30-minute soak', 'Memory, handles and file size level off', ['soak'], levelling),
  ...Object.entries({ soak: '30-minute soak', chaos: 'Three nodes through faults' }).map(([name, what]) =>
    row(what, 'No slot lost or doubled, and every failure alerted', [name], ([run]) => [
      `${number(run.slots)} slots: ${run.lost} lost, ${run.doubled} doubled; ${number(run.failures)} failures: ${run.failuresWithoutAlert} without an alert`,
      FAULT_COUNTS.every((key) => !run[key]),
    ]),
  ),
].flat();

/** Medians, but the worst count of faults: one run that loses a slot is not outvoted. */
function summaryOf(runs) {
  const counted = FAULT_COUNTS.filter((key) => key in runs[0]);
  const worst = counted.map((key) => [key, Math.max(...runs.map((run) => run[key]))]);
  return { ...medians(runs), ...Object.fromEntries(worst) };
}

/** One `{what, target, measured, runs, verdict}` for each target. */
export function judge(results) {
  return TARGETS.map(({ what, target, needs, check }) => {
    const found = needs.map((name) => results[name]);
    if (found[0]?.failure) return { what, target, measured: 'The run failed', runs: '', verdict: '**missed**' };
    if (!found.every((result) => result?.runs))
      return { what, target, measured: '', runs: '', verdict: 'not measured' };
    const [measured, isMet] = check(
      found.map(({ runs }) => summaryOf(runs)),
      results,
    );
    const runs = Math.min(...found.map((result) => result.runs.length));
    return { what, target, measured, runs, verdict: isMet ? 'met' : '**missed**' };
  });
}
