/** Roles, and what each may do. */

import { z } from 'zod';

export const ROLES = ['viewer', 'worker', 'operator', 'admin'] as const;
export type Role = (typeof ROLES)[number];

export const permission = z.enum(['read', 'work', 'operate', 'admin']);
export type Permission = z.output<typeof permission>;

export const ROLES_WITH: Record<Permission, readonly Role[]> = {
  read: ['viewer', 'operator', 'admin'],
  work: ['worker', 'admin'],
  operate: ['operator', 'admin'],
  admin: ['admin'],
};

export const identity = z
  .object({
    name: z.string().describe('The key id, or the user that the proxy named'),
    source: z.enum(['key', 'proxy']),
    roles: z.array(z.enum(ROLES)),
    permissions: z.array(permission),
  })
  .meta({ id: 'Identity' });
export type Identity = z.output<typeof identity>;

export function identityOf(name: string, source: Identity['source'], roles: Role[]): Identity {
  const permissions = permission.options.filter((one) => roles.some((role) => ROLES_WITH[one].includes(role)));
  return { name, source, roles, permissions };
}
