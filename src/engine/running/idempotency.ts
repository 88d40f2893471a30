/** Idempotency keys, within one transaction. A key belongs to a workflow's name, for as long as the workflow is stored. */

import { Conflict } from '../../common/errors.js';
import type { StartWorkflowRequest } from '../../wire/start-request.js';
import type { Execution } from '../model/execution.js';
import type { EngineTransaction } from '../store.js';

type Among = 'all' | 'unfinished';

interface Group {
  name: string;
  among: Among;
  keys: string[];
}

const amongOf = (request: StartWorkflowRequest): Among =>
  request.idempotencyStrategy === 'FAIL_ON_RUNNING' ? 'unfinished' : 'all';

/** An inline definition brings its own name. */
const nameOf = ({ name, workflowDef }: StartWorkflowRequest): string =>
  typeof workflowDef?.name === 'string' ? workflowDef.name : name;

const slot = (...parts: string[]): string => parts.join('\0');

export class IdempotencyKeys {
  private readonly stored = new Map<string, string>();
  private readonly prepared = new WeakSet<StartWorkflowRequest>();
  private readonly started = new Map<string, Execution>();

  constructor(private readonly tx: EngineTransaction) {}

  /** Locks the names in sorted order, and reads which workflows hold the keys. */
  async prepare(requests: readonly StartWorkflowRequest[]): Promise<void> {
    const groups = new Map<string, Group>();
    for (const request of requests) {
      if (!request.idempotencyKey || this.prepared.has(request)) continue;
      this.prepared.add(request);
      const [name, among] = [nameOf(request), amongOf(request)];
      const group = groups.get(slot(name, among)) ?? { name, among, keys: [] };
      groups.set(slot(name, among), group);
      group.keys.push(request.idempotencyKey);
    }
    for (const { name, among, keys } of [...groups.values()].sort((a, b) => (a.name < b.name ? -1 : 1))) {
      for (const [key, id] of await this.tx.keyHolders(name, keys, among)) this.stored.set(slot(name, key, among), id);
    }
  }

  /** The id to return instead of starting a workflow. Throws a Conflict when the strategy says to fail. */
  existing(request: StartWorkflowRequest): string | undefined {
    const { idempotencyKey: key, idempotencyStrategy } = request;
    if (!key) return undefined;
    const [name, among] = [nameOf(request), amongOf(request)];
    const fresh = this.started.get(slot(name, key))?.workflow;
    const id = this.stored.get(slot(name, key, among)) ?? (among === 'all' || !fresh?.endTime ? fresh?.id : undefined);
    if (id === undefined || idempotencyStrategy === 'RETURN_EXISTING') return id;
    throw new Conflict(
      `Workflow ${id} has the idempotency key '${key}'${among === 'all' ? '' : ' and is still running'}`,
    );
  }

  note(execution: Execution): void {
    const { name, idempotencyKey } = execution.workflow;
    if (idempotencyKey) this.started.set(slot(name, idempotencyKey), execution);
  }
}
