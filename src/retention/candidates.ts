/** Lists the candidates of a time window in batches. A dry run gets the very batches that a real pass would get. */

import { giveWay } from '../common/give-way.js';
import type { IndexDAO, Position, TimeWindow } from './history.js';

export interface CandidateBatch {
  ids: string[];
  /** Where the index goes on. Absent after the last batch. */
  next?: Position;
  isLast: boolean;
}

export async function* candidateBatches(
  index: IndexDAO,
  window: TimeWindow,
  size: number,
  start?: Position,
): AsyncIterable<CandidateBatch> {
  let position = start;
  do {
    const { ids, next } = await index.searchArchivableWorkflows(window, size, position);
    yield { ids, next, isLast: next === undefined };
    position = next;
  } while (position);
}

/**
 * A real pass deletes relatives that later batches would have listed, and so gets further before it reaches its cap.
 * This leaves out the ids in `gone` as they come up, and fills each batch again.
 */
export async function* withoutGone(
  batches: AsyncIterable<CandidateBatch>,
  gone: Set<string>,
  size: number,
): AsyncIterable<CandidateBatch> {
  const present = (ids: readonly string[]): string[] => ids.filter((id) => !gone.delete(id));
  let waiting: string[] = [];
  for await (const { ids } of batches) {
    waiting = [...waiting, ...present(ids)];
    while (waiting.length > size) {
      yield { ids: waiting.slice(0, size), isLast: false };
      waiting = present(waiting.slice(size));
    }
    await giveWay();
  }
  yield { ids: waiting, isLast: true };
}
