/** A named lock with a lease, so that a holder who dies does not keep it. */

/** One holder's term. It can neither renew nor release a later holder's. */
export interface Lease {
  /** Starts the lease time afresh. False once the lease has run out or been released; throws when it cannot tell. */
  renew(): Promise<boolean>;
  /** Harmless when repeated or late. */
  release(): Promise<void>;
}

export interface Lock {
  /** Never waits for a holder (its time to try is 0): undefined when the lock is held, by this process too. */
  acquireLock(name: string, leaseTime: number): Promise<Lease | undefined>;
  close(): Promise<void>;
}

/** What the `database` lock needs of storage. Each call is one atomic statement. */
export interface LeaseStore {
  /** Succeeds if the name is free, or its lease ended by `now`. */
  take(name: string, holder: string, now: number, until: number): Promise<boolean>;
  /** Succeeds if the lease is this holder's, and lasts beyond `now`. */
  extend(name: string, holder: string, now: number, until: number): Promise<boolean>;
  drop(name: string, holder: string): Promise<void>;
}
