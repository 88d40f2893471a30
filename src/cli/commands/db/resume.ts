/** `downbeat db resume`: ends the pauses of a restored database, on a running server. */

import type { Command } from 'commander';
import { z } from 'zod';
import { withExamples } from '../../action.js';
import { understand } from '../../client/api.js';
import { actOnServer, withUrlOption } from '../../client/connect.js';
import type { Host } from '../../terminal/host.js';
import { counted } from '../../terminal/wording.js';

const firingReply = z.object({ schedulesWithMissedSlots: z.number().optional() });
const cleanerReply = z.object({ wasPaused: z.boolean() });

export function defineResume(command: Command, host: Host): void {
  withUrlOption(command).description('Resume firing or the cleaner after a restore, on the running server');

  const firing = command
    .command('firing')
    .description('Record the slots since the backup as missed, and fire again')
    .option('--run-missed', "run them instead, by each schedule's catch-up rule; they may have run before");
  withExamples(firing, 'db resume firing', 'db resume firing --run-missed');
  actOnServer(firing, host, async ({ api, terminal }) => {
    const reply = await api.get('/scheduler/admin/resume', firing.opts<{ runMissed?: boolean }>());
    const { schedulesWithMissedSlots: count } = understand(firingReply, reply);
    const missed = count === undefined ? '' : ` Slots of ${counted(count, 'schedule')} were recorded as missed.`;
    terminal.report(reply, () => terminal.line(`Firing is resumed.${missed}`));
  });

  const cleaner = command.command('cleaner').description('Let the cleaner delete again');
  withExamples(cleaner, 'db resume cleaner');
  actOnServer(cleaner, host, async ({ api, terminal }) => {
    const reply = await api.call('DELETE', '/retention/pause');
    const { wasPaused } = understand(cleanerReply, reply);
    terminal.report(reply, () => terminal.line(wasPaused ? 'The cleaner is resumed.' : 'The cleaner was not paused.'));
  });
}
