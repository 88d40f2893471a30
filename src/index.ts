/** The package's API. `downbeat-scheduler/cron` is the cron alone, and loads nothing else. */

export type { Clock } from './clock.js';
export * from './cron/index.js';
export { StartupError } from './errors.js';
export type { Log } from './log.js';
export { type Downbeat, type DownbeatOptions, startDownbeat } from './wiring/embed.js';
