/** Remembers at least the latest `limit` ids, and at most twice as many. */

export class RecentIds {
  private newer = new Set<string>();
  private older = new Set<string>();

  constructor(private readonly limit = 50_000) {}

  /** Says whether it was new. */
  addIfNew(id: string): boolean {
    if (this.newer.has(id) || this.older.has(id)) return false;
    if (this.newer.size >= this.limit) [this.older, this.newer] = [this.newer, new Set()];
    this.newer.add(id);
    return true;
  }
}
