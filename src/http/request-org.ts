/** Lets a multi-tenant host say whose schedules each request is about. */

import { AsyncLocalStorage } from 'node:async_hooks';
import type { IncomingMessage } from 'node:http';
import { Refusal } from '../common/errors.js';
import type { OrgProvider } from '../scheduler/org.js';
import { name } from '../wire/fields.js';
import type { Routes } from './api.js';

/** Undefined refuses the request. */
export type OrgOfRequest = (request: IncomingMessage) => string | undefined;

export function requestOrgs(orgOf: OrgOfRequest): { provider: OrgProvider; hook: Routes } {
  const requests = new AsyncLocalStorage<IncomingMessage>();
  return {
    provider: {
      getOrgId() {
        const request = requests.getStore();
        const org = name.safeParse(request && orgOf(request));
        if (!org.success) throw new Refusal(403, 'The request belongs to no tenant');
        return org.data;
      },
    },
    hook: (api) => void api.addHook('preHandler', (request, _reply, done) => requests.run(request.raw, done)),
  };
}
