/** What this server is. */

import { z } from 'zod';
import { identity } from '../../wire/access.js';
import { type Routes, textReply } from '../api.js';

const serverInfo = z
  .object({
    version: z.string(),
    engine: z.enum(['built-in', 'attached']),
    authentication: z.boolean(),
    identity: identity.optional().describe('The caller, if the request has valid credentials'),
    defaultZone: z.string().describe('The `zoneId` of a schedule that gives none'),
    zoneData: z.string().describe("The version of this node's time zone data, such as 2026f"),
  })
  .meta({ id: 'ServerInfo' });
export type ServerInfo = z.output<typeof serverInfo>;

export function infoRoutes(info: ServerInfo): Routes {
  const tags = ['Operations'];
  return (api) => {
    api.get(
      '/api/info',
      {
        config: { open: true, identifies: true },
        schema: {
          operationId: 'getInfo',
          summary: 'The version, the engine, the time zone data, and whether a token is needed',
          tags,
          response: { 200: serverInfo },
        },
      },
      async (request) => ({ ...info, identity: request.identity }),
    );
    api.get(
      '/api/version',
      { schema: { operationId: 'getVersion', summary: "Downbeat's version", tags, response: { 200: textReply } } },
      async () => info.version,
    );
  };
}
