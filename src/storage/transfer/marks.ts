/**
 * The marks that `db copy` and `db restore` leave in the metadata table.
 *
 * A copy has an id. The target gets UNFINISHED first. One transaction then writes the rows and turns that into
 * COPIED_FROM, and the source gets MOVED just before it commits. So at no moment can servers start on both, and the
 * same command can be run again after a crash at any point.
 */

import { z } from 'zod';
import { StartupError } from '../../common/errors.js';
import type { RestorePause } from '../../common/restore-pause.js';
import type { Sql } from '../database.js';
import { readMetadata } from '../metadata.js';

export const UNFINISHED = 'copy-unfinished';
export const COPIED_FROM = 'copied-from';
export const MOVED = 'moved-to';

/** Each holds the time of the restore, until that part is resumed. */
export const RESTORED = { firing: 'restored-firing', cleaner: 'restored-cleaner' } as const;

const move = z.object({ id: z.string(), target: z.string() });
export type Move = z.output<typeof move>;

export const parseMove = (text: string | undefined): Move | undefined =>
  text === undefined ? undefined : move.parse(JSON.parse(text));

export const UNDO_A_MOVE =
  'To go back to this file, stop the servers on PostgreSQL and run "downbeat db restore" on it.';

/** Keeps a server off the source of a copy, and off a target that the copy did not reach. */
export async function refuseIfCopying(sql: Sql): Promise<void> {
  const moved = parseMove(await readMetadata(sql, MOVED));
  if (moved) {
    throw new StartupError(
      `This database was copied to ${moved.target}, and would run every slot a second time. Start Downbeat there. ${UNDO_A_MOVE}`,
    );
  }
  if ((await readMetadata(sql, UNFINISHED)) !== undefined) {
    throw new StartupError('A copy into this database has not finished. Run the same "downbeat db copy" again.');
  }
}

export function restorePause(sql: Sql, part: keyof typeof RESTORED): RestorePause {
  return {
    isOn: async () => (await readMetadata(sql, RESTORED[part])) !== undefined,
    end: async () => void (await sql.query.deleteFrom('downbeat_fact').where('name', '=', RESTORED[part]).execute()),
  };
}
