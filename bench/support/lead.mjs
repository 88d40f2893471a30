/** How far ahead to set a herd's second: long enough to create it, and no longer, because the rest is idle waiting. */

/** Thrown when a herd was not all created in time. */
export class LeadTooShort extends Error {}

const ATTEMPTS = 4;
const SLACK = 1.25;
const msPerSchedule = new Map();

/**
 * Answers `attempt(leadMs)`, whose figures include `createMs`. The lead follows the last creation under the same `key`,
 * or `guessMs` for each schedule at first, plus `marginMs`. It doubles while `attempt` throws `LeadTooShort`.
 */
export async function withLead({ key, count, guessMs, marginMs }, attempt) {
  let leadMs = Math.ceil(count * (msPerSchedule.get(key) ?? guessMs) * SLACK + marginMs);
  for (let tried = 1; ; tried++, leadMs *= 2) {
    try {
      const figures = await attempt(leadMs);
      msPerSchedule.set(key, figures.createMs / count);
      return figures;
    } catch (error) {
      if (!(error instanceof LeadTooShort) || tried === ATTEMPTS) throw error;
      console.log(`  ${leadMs} ms were too few to create the herd; trying again`);
    }
  }
}
