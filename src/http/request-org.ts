/** Lets a multi-tenant host say whose schedules each request is about. */

import { AsyncLocalStorage } from 'node:async_hooks';
import type { IncomingMessage } from 'node:http';
import { Refusal } from '../common/errors.js';
import type { OrgProvider } from '../scheduler/org.js';
import { name } from '../wire/fields.js';
import type { Routes } from './api.js';

/** Undefined refuses the request. */
export type OrgOfRequest = (request: IncomingMessage) => string | undefined;

const NEEDS_TENANT = /^\/api\/(scheduler|retention|changes|alerts)(\/|$)/;

const noTenant = (): Refusal => new Refusal(403, 'The request belongs to no tenant');

/** `hook` refuses a request without a tenant, and makes `provider` return the tenant of any other. */
export function requestOrgs(orgOf: OrgOfRequest): { provider: OrgProvider; hook: Routes } {
  const current = new AsyncLocalStorage<string | undefined>();
  const orgs = new WeakMap<IncomingMessage, string | undefined>();
  return {
    provider: {
      getOrgId() {
        const org = current.getStore();
        if (org === undefined) throw noTenant();
        return org;
      },
    },
    hook(api) {
      api.addHook('onRequest', async ({ raw, routeOptions }) => {
        if (!NEEDS_TENANT.test(routeOptions.url ?? '')) return;
        const org = name.safeParse(orgOf(raw));
        if (!org.success) throw noTenant();
        orgs.set(raw, org.data);
      });
      // Reading the body loses the asynchronous context, so it is entered afterwards.
      api.addHook('preHandler', ({ raw }, _reply, done) => current.run(orgs.get(raw), done));
    },
  };
}
