/** What a process uses, as Linux reports it. A megabyte is a million bytes. */

import { readdirSync, readFileSync } from 'node:fs';

const MS_PER_TICK = 10;

/** `{memoryMb, peakMemoryMb, cpuMs, handles}`: resident memory now and at its highest, and CPU time of all threads. */
export function usageOf(pid) {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  const megabytes = (field) => (Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)[1]) * 1024) / 1e6;
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  const [userTicks, systemTicks] = stat
    .slice(stat.lastIndexOf(')') + 2)
    .split(' ')
    .slice(11, 13);
  return {
    memoryMb: megabytes('VmRSS'),
    peakMemoryMb: megabytes('VmHWM'),
    cpuMs: (Number(userTicks) + Number(systemTicks)) * MS_PER_TICK,
    handles: readdirSync(`/proc/${pid}/fd`).length,
  };
}

/** The percentage of one core that a process uses while `work` runs. */
export async function cpuPercentDuring(pid, work) {
  const [began, before] = [performance.now(), usageOf(pid).cpuMs];
  await work();
  return (100 * (usageOf(pid).cpuMs - before)) / (performance.now() - began);
}
