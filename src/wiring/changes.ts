/** The change log's route and pruner. */

import { ChangeLog } from '../changes/change-log.js';
import { type OrgOfRequest, requestOrgs } from '../http/request-org.js';
import { changeRoutes } from '../http/routes/changes.js';
import { defaultOrgProvider } from '../scheduler/org.js';
import { sqlChangeStore } from '../storage/change-log.js';
import { sqlOwnerStore } from '../storage/owner-store.js';
import type { Part, Platform } from './part.js';

export function wireChanges(platform: Platform, orgOf?: OrgOfRequest): Part {
  const { database, settings } = platform;
  const orgs = orgOf && requestOrgs(orgOf);
  const changeLog = new ChangeLog({ ...platform, ...settings.changeLog, store: sqlChangeStore(database) });
  const routes = changeRoutes(changeLog, sqlOwnerStore(database), orgs?.provider ?? defaultOrgProvider);
  return { services: [changeLog.pruner], checks: [], routes: [...(orgs ? [orgs.hook] : []), routes] };
}
