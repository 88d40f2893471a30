/** The switch for all firing. Transactions that may claim hold it in shared mode, so a pause waits for them. */

import type { Sql } from '../database.js';
import { readMetadata, writeMetadata } from '../metadata.js';

export const FIRING_PAUSED = 'firing-paused';

export async function isFiringPaused(database: Sql): Promise<boolean> {
  return (await readMetadata(database, FIRING_PAUSED)) === 'true';
}

/** Returns whether all firing is paused. */
export async function holdFiringSwitch(tx: Sql): Promise<boolean> {
  await tx.serializeOn(FIRING_PAUSED, 'shared');
  return isFiringPaused(tx);
}

/** Returns whether the switch moved. */
export async function setFiringSwitch(tx: Sql, paused: boolean): Promise<boolean> {
  await tx.serializeOn(FIRING_PAUSED);
  if ((await isFiringPaused(tx)) === paused) return false;
  await writeMetadata(tx, FIRING_PAUSED, String(paused));
  return true;
}
