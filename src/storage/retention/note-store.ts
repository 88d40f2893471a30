/** Notes of the members that are being deleted from an attached server. */

import type { Attribution, Removal } from '../../retention/history.js';
import { heldObstacle, type Obstacle, unsettledObstacle } from '../../retention/obstacles.js';
import type { Note, NoteStore } from '../../retention/stores.js';
import type { Database } from '../database.js';
import { heldAmong } from './hold-store.js';
import { lockRetention } from './lock-retention.js';
import { storedJson } from './stored-json.js';
import { unsettledAmong } from './unsettled-runs.js';
import { notesFor, writeAudit } from './write-audit.js';

export class SqlNoteStore implements NoteStore {
  constructor(private readonly database: Database) {}

  begin(removal: Removal, attribution: Attribution, busyUntil: number): Promise<Obstacle | undefined> {
    const rows = notesFor(removal, attribution).map((note, place) => ({
      workflow_id: note.member.workflowId,
      root_id: note.rootId,
      place,
      deleted_by: attribution.by,
      busy_until: busyUntil,
      note: JSON.stringify(note),
    }));
    return this.database.transaction(async (tx) => {
      await lockRetention(tx);
      const [unsettled] = await unsettledAmong(tx, [removal.members[0]]);
      const held = heldObstacle(removal.family, await heldAmong(tx, removal.family));
      const obstacle = held ?? (unsettled === undefined ? undefined : unsettledObstacle(unsettled));
      if (!obstacle) await tx.insertMany('retention_note', rows, { updateOn: ['workflow_id'] });
      return obstacle;
    });
  }

  settle(gone: readonly string[], rest: readonly string[], restAre: 'dropped' | 'left'): Promise<void> {
    return this.database.transaction(async (tx) => {
      await lockRetention(tx);
      const notes = tx.query.deleteFrom('retention_note');
      const rows = await notes.where(tx.oneOf('workflow_id', gone)).returning('note').execute();
      await writeAudit(
        tx,
        rows.map((row) => storedJson(row.note)),
        this.database.clock.now(),
      );
      if (rest.length === 0) return;
      const ofRest = tx.oneOf('workflow_id', rest);
      if (restAre === 'dropped') await notes.where(ofRest).execute();
      else await tx.query.updateTable('retention_note').set({ busy_until: 0 }).where(ofRest).execute();
    });
  }

  async interrupted(by: Attribution['by'], idleAt: number): Promise<string[]> {
    const rows = await this.database.query
      .selectFrom('retention_note')
      .select('root_id')
      .distinct()
      .where('deleted_by', '=', by)
      .where('busy_until', '<=', idleAt)
      .execute();
    return rows.map((row) => row.root_id);
  }

  async notesOf(rootId: string): Promise<Note[]> {
    const notes = this.database.query.selectFrom('retention_note').select('note').where('root_id', '=', rootId);
    return (await notes.orderBy('place').execute()).map((row) => storedJson(row.note));
  }
}
