/** Tells Downbeat from Conductor, which silently drops what it does not know. */

import { unlessNotFound } from '../failure.js';
import type { Api } from './api.js';

export const NOT_ON_CONDUCTOR = 'this server is Conductor itself, which has no policies, calendars or tags';

export async function isDownbeat(api: Api): Promise<boolean> {
  return (await api.get('/info').catch(unlessNotFound)) !== undefined;
}
