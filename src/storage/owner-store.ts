/** The owners of definitions and of the retention rules, in SQL. */

import type { OwnerStore } from '../changes/owners.js';
import type { Caller } from '../common/caller.js';
import type { Change } from '../common/changes.js';
import { hasNoOwner, ownerAfter } from '../common/revisions.js';
import type { OwnedResource } from '../wire/ownership.js';
import { recordChanges } from './change-log.js';
import type { Database } from './database.js';

const labelOf = ({ kind, name }: OwnedResource): string => `${kind} '${name}'`;

export function sqlOwnerStore(database: Database): OwnerStore {
  const ownerChange = ({ kind, name }: OwnedResource, caller: Caller, before?: string, after?: string): Change => ({
    time: database.clock.now(),
    caller,
    kind,
    name,
    action: 'owner',
    before: { managedBy: before },
    after: { managedBy: after },
  });
  return {
    list: () =>
      database.reader().query.selectFrom('resource_owner').selectAll().orderBy('kind').orderBy('name').execute(),
    claim: (resources, writer) =>
      database.transaction(async (tx) => {
        await tx.serializeOn('owners');
        const { owner } = writer;
        const names = resources.map(({ name }) => name);
        const rows = await tx.query.selectFrom('resource_owner').selectAll().where(tx.oneOf('name', names)).execute();
        const owners = new Map(rows.map((row) => [labelOf(row), row.owner]));
        const changing = [...new Map(resources.map((each) => [labelOf(each), each]))].filter(([label]) => {
          const current = owners.get(label);
          return ownerAfter(`The ${label}`, current, writer) !== current;
        });
        await tx.insertMany(
          'resource_owner',
          changing.map(([, { kind, name }]) => ({ kind, name, owner })),
          { updateOn: ['kind', 'name'] },
        );
        await recordChanges(
          tx,
          changing.map(([label, resource]) => ownerChange(resource, writer, owners.get(label), owner)),
        );
      }),
    disown: (resource, writer) =>
      database.transaction(async (tx) => {
        await tx.serializeOn('owners');
        const { kind, name } = resource;
        const deletion = tx.query.deleteFrom('resource_owner').where('kind', '=', kind).where('name', '=', name);
        const row = await deletion.returning('owner').executeTakeFirst();
        if (!row) throw hasNoOwner(`The ${labelOf(resource)}`);
        await recordChanges(tx, [ownerChange(resource, writer, row.owner, undefined)]);
      }),
  };
}
