/** The retention rules and their revision, as two of the database's named values. */

import { actionBetween } from '../../common/changes.js';
import { checkRevision, NO_REVISION } from '../../common/revisions.js';
import type { RevisedRules, RuleStore } from '../../retention/stores.js';
import { RULES_NAME } from '../../wire/ownership.js';
import { recordChanges } from '../change-log.js';
import type { Database, Sql } from '../database.js';
import { readMetadata, writeMetadata } from '../metadata.js';
import { storedJson } from './stored-json.js';

const RULES = 'retention-rules';
const REVISION = 'retention-rules-revision';

/** One statement, so that the revision belongs to the text. */
async function readBoth(sql: Sql): Promise<{ text: string | undefined; revision: number }> {
  const rows = await sql.query.selectFrom('downbeat_fact').selectAll().where('name', 'in', [RULES, REVISION]).execute();
  const [text, revision = 1] = [RULES, REVISION].map((wanted) => rows.find(({ name }) => name === wanted)?.value);
  return { text: text?.toString(), revision: text === undefined ? NO_REVISION : Number(revision) };
}

/** Damaged rules are mended by saving over them, so they must not make the save fail. */
function unlessDamaged(text: string | undefined): unknown {
  try {
    return text && JSON.parse(text);
  } catch {
    return text;
  }
}

export function sqlRuleStore(database: Database): RuleStore {
  return {
    read: async () => storedJson((await readMetadata(database, RULES)) ?? '[]'),

    async readWithRevision(): Promise<RevisedRules> {
      const { text = '[]', revision } = await readBoth(database);
      return { rules: storedJson(text), revision };
    },

    save: (rules, writer) =>
      database.transaction(async (tx) => {
        await tx.serializeOn('retention rules');
        const old = await readBoth(tx);
        checkRevision('The list of retention rules', old.revision, writer);
        const text = JSON.stringify(rules);
        if (text === (old.text ?? '[]')) return old.revision;
        const [revision, before] = [old.revision + 1, unlessDamaged(old.text)];
        await writeMetadata(tx, RULES, text);
        await writeMetadata(tx, REVISION, String(revision));
        const change = { action: actionBetween(before, rules), revision, before, after: rules };
        await recordChanges(tx, [
          { time: database.clock.now(), caller: writer, kind: 'rules', name: RULES_NAME, ...change },
        ]);
        return revision;
      }),
  };
}
