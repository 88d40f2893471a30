/** Which history a schedule's name refers to, and the rows of a pause that has not ended. */

import { type HistoryKey, type HistoryRow, newestFirst } from '../history/row.js';
import type { HistoryQuery } from '../history/store.js';
import type { StoredSchedule } from '../model.js';
import { skipsOfPause } from '../plan/edits.js';
import { type Context, keyFor, noSuchSchedule } from './context.js';

export interface NamedHistory {
  key: HistoryKey;
  /** Undefined when the schedule is deleted or cannot be read. */
  entry: StoredSchedule | undefined;
}

/** That of the schedule with this name, or else that of the last deleted one. Undefined when there is neither. */
export async function findHistory(context: Context, name: string): Promise<NamedHistory | undefined> {
  const key = keyFor(context, name);
  const { entries, unreadable } = await context.catalog.summaries(key.orgId, [name]);
  const [entry] = entries;
  const incarnation = (entry ?? unreadable[0])?.incarnation ?? (await context.history.lastIncarnation(key));
  if (incarnation === undefined && unreadable.length === 0) return undefined;
  return { key: { ...key, incarnation: incarnation ?? '' }, entry };
}

export async function historyOf(context: Context, name: string): Promise<NamedHistory> {
  const found = await findHistory(context, name);
  if (!found) throw noSuchSchedule(name);
  return found;
}

/** A pause's skips are stored when it ends. Until then they are worked out, and replace a stored row that they extend. */
export function withPauses(
  { planner }: Context,
  entries: readonly StoredSchedule[],
  rows: readonly HistoryRow[],
  { states, workflowName, span = {}, after }: Partial<HistoryQuery> = {},
): HistoryRow[] {
  const context = planner.previewContext(entries.length);
  const byId = new Map(rows.map((row) => [row.executionId, row]));
  for (const skip of entries.flatMap((entry) => skipsOfPause(entry, context))) {
    // The row's place in the order must not move between pages.
    const row = { ...skip, createdTime: byId.get(skip.executionId)?.createdTime ?? skip.slot };
    const inSpan = row.slot <= (span.to ?? Infinity) && (row.lastSlot ?? row.slot) >= (span.from ?? 0);
    const matches = (states?.includes('skipped') ?? true) && (workflowName ?? row.workflowName) === row.workflowName;
    const isShown = after && (after.executionId === row.executionId || newestFirst({ ...row, ...after }, row) > 0);
    if (inSpan && matches && !isShown) byId.set(row.executionId, row);
  }
  return [...byId.values()].sort(newestFirst);
}
