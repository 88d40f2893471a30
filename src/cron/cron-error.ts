/** How a wrong expression or zone is refused. */

const LONGEST_QUOTED = 80;

/** The message is written for the user who typed the text. */
export class CronError extends Error {
  override readonly name = 'CronError';
}

/** Quotes a user's text for a message: shortened, and with whatever is not plain ASCII made visible. */
export function quoted(text: string): string {
  const shown = text.length > LONGEST_QUOTED ? `${text.slice(0, LONGEST_QUOTED)}...` : text;
  return `'${shown.replace(/[^ -~]/g, (odd) => `\\u${odd.charCodeAt(0).toString(16).padStart(4, '0')}`)}'`;
}
