/** `downbeat cleanup show` and `verify`, which read the archive through the server. */

import type { Command } from 'commander';
import { indentJson } from '../../../common/json.js';
import { auditPage } from '../../../wire/retention.js';
import { type ArchiveCheck, archiveCheck, archivedWorkflow } from '../../../wire/retention-archive.js';
import { withExamples } from '../../action.js';
import { pathTo, understand } from '../../client/api.js';
import { actOnServer, type Context } from '../../client/connect.js';
import { EXIT, Failure } from '../../failure.js';
import type { Host } from '../../terminal/host.js';
import { counted, timeIfSet } from '../../terminal/wording.js';

export function defineShow(command: Command, host: Host): void {
  command.description('Print a deleted workflow from the archive, as JSON').argument('<workflow-id>');
  withExamples(command, 'cleanup show WORKFLOW_ID');
  actOnServer(command, host, async ({ api, terminal }) => {
    const reply = await api.get(pathTo('/retention/archive', command.args[0] ?? ''));
    const { archived } = understand(archivedWorkflow, reply);
    terminal.report(reply, () => {
      terminal.note(`Deleted at ${timeIfSet(archived.deletedAt)}; read from ${archived.archive}`);
      for (const line of indentJson(reply, 2).split('\n')) terminal.line(line);
    });
  });
}

export function defineVerify(command: Command, host: Host): void {
  command.description('Check that every archive file named in the audit exists, is unchanged and has its workflows');
  withExamples(command, 'cleanup verify');
  actOnServer(command, host, async (context) => {
    const { terminal } = context;
    const result = await verify(context);
    const { files, workflows, withoutChecksum, notArchived, problems } = result;
    terminal.report(result, () => {
      const rows = problems.map(({ kind, file, message }) => [kind, file, message]);
      if (rows.length > 0) terminal.table(['PROBLEM', 'FILE', 'DETAIL'], rows, '');
      terminal.line(
        `Checked ${counted(workflows, 'workflow')} in ${counted(files, 'file')}: ${counted(rows.length, 'problem')}`,
      );
      if (withoutChecksum > 0)
        terminal.note(`${withoutChecksum} were archived without a checksum: only their presence was checked.`);
      if (notArchived > 0) terminal.note(`The audit also has ${counted(notArchived, 'deletion')} without a copy.`);
    });
    if (problems.length > 0) throw new Failure(EXIT.failed, 'the archive does not match the audit');
  });
}

async function verify({ api, terminal }: Context): Promise<Omit<ArchiveCheck, 'files' | 'next'> & { files: number }> {
  const { totalHits } = understand(auditPage, await api.get('/retention/audit', { size: 0 }));
  const counts = { workflows: 0, withoutChecksum: 0, notArchived: 0 };
  const [files, problems] = [new Set<string>(), new Map<string, ArchiveCheck['problems'][number]>()];
  await terminal.withProgress('Checking', async (advance) => {
    for (let after: number | undefined = 0; after !== undefined; ) {
      const step: ArchiveCheck = understand(archiveCheck, await api.get('/retention/archive-check', { after }));
      for (const key of ['workflows', 'withoutChecksum', 'notArchived'] as const) counts[key] += step[key];
      for (const file of step.files) files.add(file);
      for (const problem of step.problems) problems.set(problem.file, problem);
      advance(counts.workflows + counts.notArchived, totalHits);
      after = step.next;
    }
  });
  return { files: files.size, ...counts, problems: [...problems.values()] };
}
