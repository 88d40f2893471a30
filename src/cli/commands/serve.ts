/** `downbeat serve`: runs the server until a signal stops it. */

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Command, Option } from 'commander';
import type { Log } from '../../common/log.js';
import { VERSION } from '../../common/version.js';
import type { Settings } from '../../config/settings.js';
import { flagsOf, type SettingsOptions, settingsOf, withSettingsOptions } from './settings-options.js';

interface ServeOptions extends SettingsOptions {
  demo?: boolean;
}

const LONGEST_START_AFTER_SIGNAL = 5000;

const EXAMPLES = `
Flags beat the environment, which beats the file.

Examples:
  downbeat serve --demo
  downbeat serve --database postgres://downbeat@db.example.com/downbeat
  downbeat serve --conductor http://conductor.example.com:8080/api
  downbeat serve --config downbeat.properties --set conductor.workflow-history-cleanup.enabled=true`;

export function define(command: Command): void {
  command
    .option('--host <address>', 'the address to listen on (default: 127.0.0.1)')
    .option('--port <number>', 'the port to listen on; 0 picks a free one (default: 8080)')
    .option('--database <file|url>', 'a SQLite file or a postgres:// URL (default: downbeat.db)')
    .option('--conductor <url>', 'run workflows on this Conductor server instead of the built-in engine');
  withSettingsOptions(command)
    .option('--allow-unauthenticated', 'listen beyond this machine without credentials')
    .addOption(
      new Option('--demo', 'run example schedules in a throwaway database').conflicts(['database', 'conductor']),
    )
    .addHelpText('after', EXAMPLES)
    .action(serve);
}

async function demoSettings(given: Settings, options: ServeOptions, log: Log): Promise<Settings> {
  const folder = mkdtempSync(join(tmpdir(), 'downbeat-demo-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  const { prepareDemo } = await import('../../demo/demo.js');
  return prepareDemo(given, flagsOf(options), folder, log);
}

/** Later signals are ignored: a terminal's Ctrl-C arrives twice under `npm start`. */
function stopSignal(): Promise<NodeJS.Signals> {
  return new Promise((resolve) => {
    process.on('SIGTERM', resolve);
    process.on('SIGINT', resolve);
  });
}

function exitIfStopHangs(limit: number, log: Log, isHanging = () => true): void {
  setTimeout(() => {
    if (!isHanging()) return;
    log.error({ waited: limit }, 'Running work did not finish in time. It resumes after the next start');
    process.exit(1);
  }, limit);
}

async function serve(options: ServeOptions): Promise<void> {
  const signalled = stopSignal();
  const given = settingsOf(options);

  const [{ startApp }, { createLog }] = await Promise.all([import('../../app.js'), import('../../wiring/log.js')]);
  const log = await createLog(given.log);
  const settings = options.demo ? await demoSettings(given, options, log) : given;
  let isReady = false;
  // A migration may take hours, and the next start resumes it.
  void signalled.then(() => exitIfStopHangs(LONGEST_START_AFTER_SIGNAL, log, () => !isReady));
  const app = await startApp(settings, { log });
  isReady = true;
  log.info({ url: app.url, version: VERSION }, 'Downbeat is ready');

  log.info({ signal: await signalled }, 'Stopping');
  exitIfStopHangs(settings.server.drainTimeout + settings.database.queryTimeout, log);
  await app.stop();
  log.info({}, 'Stopped');
  process.exit(0);
}
