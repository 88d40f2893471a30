/** A setting as someone wrote it, and how written keys are compared. */

export interface GivenSetting {
  key: string;
  text: string;
  /** Where it came from, for messages: `downbeat.properties line 3`, `--set`. */
  origin: string;
}

/** Spring's relaxed binding: `poll-batch-size`, `pollBatchSize` and `POLL_BATCH_SIZE` are one key. */
export function relaxed(key: string): string {
  return key.toLowerCase().replace(/[-_.]/g, '');
}

/** Safe to print on a terminal, and short. */
export function printable(text: string): string {
  const shown = text.length > 120 ? `${text.slice(0, 120)}…` : text;
  return shown.replace(/[\p{Cc}\p{Cf}]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}
