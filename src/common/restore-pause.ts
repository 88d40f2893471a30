/** After `db restore`, firing and the cleaner each stay paused until an operator resumes them. */

export interface RestorePause {
  isOn(): Promise<boolean>;
  end(): Promise<void>;
}

export const CLEANER_IS_PAUSED =
  'The cleaner is paused, because the database was restored from a backup. Place the holds and save the rules that are ' +
  'newer than the backup, and then run "downbeat db resume cleaner".';

export const FIRING_IS_PAUSED =
  'Firing is paused, because the database was restored from a backup. "downbeat db resume firing" records the slots ' +
  'since the backup as missed, and fires again.';
