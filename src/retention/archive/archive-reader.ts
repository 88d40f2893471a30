/** Reads the archive by way of the audit, which says in which file each workflow is and what its checksum was. */

import { SECOND } from '../../common/clock.js';
import { NotFound, Refusal } from '../../common/errors.js';
import { isJsonObject, type JsonObject, parseJson } from '../../common/json.js';
import type { AuditEntry } from '../../wire/retention.js';
import type { ArchiveCheck } from '../../wire/retention-archive.js';
import type { AuditStore } from '../stores.js';
import { type FileReading, readArchiveFile } from './archive.js';
import type { ObjectStore } from './object-store.js';

const ENTRIES_CHECKED_AT_ONCE = 5000;
const LONGEST_CHECK = 10 * SECOND;

type Problem = ArchiveCheck['problems'][number];

function problemWith(
  reading: FileReading,
  entries: readonly AuditEntry[],
): Pick<Problem, 'kind' | 'message'> | undefined {
  if (reading.state !== 'read') return { kind: reading.state, message: reading.message };
  const expected = entries.find(
    ({ archiveSha256 = reading.sha256 }) => archiveSha256 !== reading.sha256,
  )?.archiveSha256;
  if (expected === undefined) return undefined;
  return { kind: 'altered', message: `The file's SHA-256 is ${reading.sha256}, but the audit has ${expected}` };
}

export class ArchiveReader {
  constructor(
    private readonly audit: AuditStore,
    private readonly store: ObjectStore | undefined,
  ) {}

  async workflow(workflowId: string, signal?: AbortSignal): Promise<JsonObject & { archived: AuditEntry }> {
    const { results } = await this.audit.search({ workflowId, start: 0, size: 1000 }, signal);
    if (results.some(({ by }) => by === 'erasure')) {
      throw new Refusal(410, `Workflow '${workflowId}' was erased, so its archived copy is not served`);
    }
    const archived = results.find(({ archive }) => archive !== undefined);
    if (archived?.archive === undefined) {
      const cause = results.length > 0 ? 'it was deleted without a copy' : 'the audit has no deletion of it';
      throw new NotFound(`Workflow '${workflowId}' is not in the archive: ${cause}`);
    }
    const quotedId = JSON.stringify(workflowId);
    let found: JsonObject | undefined;
    const look = (line: string): void => {
      const workflow = line.includes(quotedId) ? parseJson(line) : undefined;
      if (isJsonObject(workflow) && workflow.workflowId === workflowId) found = workflow;
    };
    const problem = problemWith(await readArchiveFile(archived.archive, this.store, look, signal), [archived]);
    if (found && !problem) return { ...found, archived };
    const cause = problem?.message ?? 'The file does not contain it';
    throw new Refusal(502, `Workflow '${workflowId}' cannot be read from ${archived.archive}. ${cause}`);
  }

  /** Checks the files of the next audit entries after the entry `after`, for a bounded time. */
  async verify(after: number, signal?: AbortSignal): Promise<ArchiveCheck> {
    const entries = await this.audit.oldestAfter(after, ENTRIES_CHECKED_AT_ONCE, signal);
    const byFile = new Map<string, AuditEntry[]>();
    for (const entry of entries) {
      if (entry.archive === undefined) continue;
      byFile.get(entry.archive)?.push(entry) ?? byFile.set(entry.archive, [entry]);
    }
    const deadline = performance.now() + LONGEST_CHECK;
    const check: Pick<ArchiveCheck, 'files' | 'problems'> = { files: [], problems: [] };
    let next = entries.length < ENTRIES_CHECKED_AT_ONCE ? undefined : entries.at(-1)?.id;
    for (const [file, inFile] of byFile) {
      if (check.files.length > 0 && performance.now() > deadline) {
        next = (inFile[0]?.id ?? 0) - 1;
        break;
      }
      check.files.push(file);
      check.problems.push(...(await this.verifyFile(file, inFile, signal)));
    }
    const covered = entries.filter(({ id }) => next === undefined || id <= next);
    const archived = covered.filter(({ archive }) => archive !== undefined);
    return {
      ...check,
      workflows: archived.length,
      withoutChecksum: archived.filter(({ archiveSha256 }) => archiveSha256 === undefined).length,
      notArchived: covered.length - archived.length,
      next,
    };
  }

  private async verifyFile(file: string, entries: readonly AuditEntry[], signal?: AbortSignal): Promise<Problem[]> {
    const absent = new Set(entries.map(({ workflowId }) => workflowId));
    const look = (line: string): void => {
      const workflow: unknown = JSON.parse(line);
      if (isJsonObject(workflow)) absent.delete(String(workflow.workflowId));
    };
    const problem = problemWith(await readArchiveFile(file, this.store, look, signal), entries);
    const [example] = absent;
    if (problem) return [{ file, ...problem }];
    if (example === undefined) return [];
    return [
      { file, kind: 'incomplete', message: `The file lacks ${absent.size} of its workflows, such as ${example}` },
    ];
  }
}
