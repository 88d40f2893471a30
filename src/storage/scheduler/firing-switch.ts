/** The switch for all firing. Transactions that may claim hold it in shared mode, so a pause waits for them. */

import type { Span } from '../../scheduler/model.js';
import type { Sql } from '../database.js';
import { readMetadata, writeMetadata } from '../metadata.js';

export const FIRING_PAUSED = 'firing-paused';
export const FIRING_PAUSED_SINCE = 'firing-paused-since';
/** The pauses that have ended, as `from-to` separated by spaces. Deadlines do not count them. */
const PAST_PAUSES = 'firing-pauses';
const PAUSES_KEPT = 100;

export async function isFiringPaused(database: Sql): Promise<boolean> {
  return (await readMetadata(database, FIRING_PAUSED)) === 'true';
}

/** Returns whether all firing is paused. */
export async function holdFiringSwitch(tx: Sql): Promise<boolean> {
  await tx.serializeOn(FIRING_PAUSED, 'shared');
  return isFiringPaused(tx);
}

/** Returns whether the switch moved. */
export async function setFiringSwitch(tx: Sql, paused: boolean, now: number): Promise<boolean> {
  await tx.serializeOn(FIRING_PAUSED);
  if ((await isFiringPaused(tx)) === paused) return false;
  if (paused) await writeMetadata(tx, FIRING_PAUSED_SINCE, String(now));
  else {
    const ended = (await readFiringPauses(tx)).map(({ from, to }) => `${from}-${Math.min(to, now)}`);
    await writeMetadata(tx, PAST_PAUSES, ended.slice(-PAUSES_KEPT).join(' '));
  }
  await writeMetadata(tx, FIRING_PAUSED, String(paused));
  return true;
}

/** Oldest first. A pause that has not ended lasts until infinity. */
export async function readFiringPauses(source: Sql): Promise<Span[]> {
  const facts = source.query.selectFrom('downbeat_fact').select(['name', 'value']);
  const rows = await facts.where('name', 'in', [FIRING_PAUSED, FIRING_PAUSED_SINCE, PAST_PAUSES]).execute();
  const values = new Map(rows.map(({ name, value }) => [name, value]));
  const past = [...(values.get(PAST_PAUSES) ?? '').matchAll(/(\d+)-(\d+)/g)];
  const pauses = past.map(([, from, to]) => ({ from: Number(from), to: Number(to) }));
  if (values.get(FIRING_PAUSED) !== 'true') return pauses;
  return [...pauses, { from: Number(values.get(FIRING_PAUSED_SINCE)) || 0, to: Number.POSITIVE_INFINITY }];
}
