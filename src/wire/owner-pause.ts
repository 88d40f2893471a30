/** What `apply --owner` does to a schedule's pause. The server carries it out, and the command line predicts it. */

export interface PauseFields {
  paused?: boolean;
  pausedReason?: string;
  pausedUntil?: number;
  pausedByOwner?: boolean;
  managedBy?: string;
}

/**
 * A pause that the files made follows the files. Any other pause stays as it is, unless the files that take the
 * schedule over declare exactly that pause, as an export does.
 */
export function pauseAfterApply(
  stored: PauseFields | undefined,
  files: PauseFields,
  owner: string,
  now: number,
): PauseFields {
  const [pausedReason, pausedUntil] = [files.pausedReason || undefined, files.pausedUntil || undefined];
  const isDeclared = files.paused === true && (pausedUntil === undefined || pausedUntil > now);
  if (stored?.paused && !stored.pausedByOwner) {
    const isSame = isDeclared && stored.pausedReason === pausedReason && stored.pausedUntil === pausedUntil;
    if (!isSame || stored.managedBy === owner)
      return { paused: true, pausedReason: stored.pausedReason, pausedUntil: stored.pausedUntil };
  }
  return isDeclared ? { paused: true, pausedReason, pausedUntil, pausedByOwner: true } : { paused: false };
}
