/** Tells Downbeat from Conductor, which silently drops what it does not know. */

import { z } from 'zod';
import { unlessNotFound } from '../failure.js';
import { type Api, understand } from './api.js';

export const NOT_ON_CONDUCTOR = 'this server is Conductor itself, which has no policies, calendars or tags';

const info = z.object({ engine: z.string().optional(), defaultZone: z.string().optional() });

/** Undefined for Conductor. Downbeat 0.1 gives no `defaultZone`, and knows no revisions, owners or `withTags`. */
export async function serverInfo(api: Api): Promise<z.output<typeof info> | undefined> {
  return understand(info.optional(), await api.get('/info').catch(unlessNotFound));
}

export async function isDownbeat(api: Api): Promise<boolean> {
  return (await serverInfo(api)) !== undefined;
}
