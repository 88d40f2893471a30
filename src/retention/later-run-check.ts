/** Checks, while a batch is deleted from an attached server, that the runs which `keepLatest` keeps are still there. */

import { idsOf, isStillFinished } from './families.js';
import type { Member, Removal } from './history.js';
import { laterRunObstacle, type Obstacle } from './obstacles.js';

interface Check {
  /** The first of the runs that is gone, or runs again. */
  lost: Promise<Member | undefined>;
  uses: number;
}

/** A list of up to this many runs is read again for each delete, and a longer one that much less often. */
const READS_FOR_A_DELETE = 5;

export class LaterRunCheck {
  private readonly checks = new Map<readonly Member[], Check>();

  constructor(private readonly read: (workflowIds: readonly string[]) => Promise<Member[]>) {}

  async obstacleTo({ laterRuns = [] }: Removal): Promise<Obstacle | undefined> {
    for (const runs of laterRuns) {
      let check = this.checks.get(runs);
      if (!check || check.uses * READS_FOR_A_DELETE >= runs.length) {
        check = { lost: this.firstLost(runs), uses: 0 };
        this.checks.set(runs, check);
      }
      check.uses++;
      const lost = await check.lost;
      if (lost) return laterRunObstacle(lost.workflowId);
    }
    return undefined;
  }

  private async firstLost(runs: readonly Member[]): Promise<Member | undefined> {
    const current = new Map((await this.read(idsOf(runs))).map((run) => [run.workflowId, run]));
    return runs.find((run) => !isStillFinished(run, current.get(run.workflowId)));
  }
}
