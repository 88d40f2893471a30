/** The change log, and the owners that `apply --owner` sets. */

import { z } from 'zod';
import type { ChangeLog } from '../../changes/change-log.js';
import type { OwnerStore } from '../../changes/owners.js';
import type { OrgProvider } from '../../scheduler/org.js';
import type { Scheduler } from '../../scheduler/scheduler.js';
import { changePage, changeQuery } from '../../wire/changes.js';
import { managedResource, ownedResources, ownerName, ownerQuery, ownership } from '../../wire/ownership.js';
import { emptyReply, type Routes } from '../api.js';
import { callerGone } from '../caller-gone.js';
import { streamPage } from '../streamed-json.js';

const tags = ['Changes'];

export function changeRoutes(
  changeLog: ChangeLog,
  owners: OwnerStore,
  org: OrgProvider,
  { schedules, calendars }: Scheduler,
): Routes {
  return (api) => {
    api.get(
      '/api/changes',
      {
        schema: {
          operationId: 'searchChanges',
          summary: 'Who changed what, newest first',
          tags,
          querystring: changeQuery,
          response: { 200: changePage },
        },
      },
      async ({ query }, reply) => streamPage(reply, await changeLog.search(org.getOrgId(), query, callerGone(reply))),
    );
    api.get(
      '/api/changes/owners',
      {
        schema: {
          operationId: 'getOwners',
          summary: 'Who manages each definition and the retention rules with `apply --owner`',
          tags,
          response: { 200: z.array(ownership) },
        },
      },
      () => owners.list(),
    );
    api.put(
      '/api/changes/owners',
      {
        schema: {
          operationId: 'claimResources',
          summary: 'Mark definitions or the retention rules as managed by an owner, all or none',
          tags,
          querystring: ownerQuery.extend({ owner: ownerName }),
          body: ownedResources,
          response: { 200: emptyReply },
        },
      },
      ({ body, query, caller }) => owners.claim(body, { ...caller, ...query }),
    );
    api.delete(
      '/api/changes/owners/:kind/:name',
      {
        schema: {
          operationId: 'disownResource',
          summary: "Remove a resource's owner, and keep the resource",
          tags,
          params: managedResource,
          response: { 200: emptyReply },
        },
      },
      ({ params: { kind, name }, caller }) => {
        if (kind === 'schedule') return schedules.disown(name, caller);
        if (kind === 'calendar') return calendars.disown(name, caller);
        return owners.disown({ kind, name }, caller);
      },
    );
  };
}
