/** Whose schedules a request is about. Loops never ask: they take the org from the row. */

export const DEFAULT_ORG_ID = 'default';

export interface OrgProvider {
  getOrgId(): string;
}

export const defaultOrgProvider: OrgProvider = { getOrgId: () => DEFAULT_ORG_ID };
