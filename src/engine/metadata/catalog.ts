/** A node's copy of all definitions, for look-ups that need no I/O. */

import { parseJson } from '../../common/json.js';
import type { Log } from '../../common/log.js';
import type { DefinitionTag } from '../../wire/definition-tags.js';
import type { TaskDef, WorkflowDef } from '../../wire/definitions.js';
import type { DefinitionKind, EntryKind, RevisedEntry } from './definition-store.js';

/** A look-up gives the same object until that definition is saved again. Nobody may change it. */
export interface Catalog {
  /** The latest version when none is given, and for version 0 unless that exists. */
  workflow(name: string, version?: number): WorkflowDef | undefined;
  task(name: string): TaskDef | undefined;
}

interface Contents {
  workflow: WorkflowDef;
  task: TaskDef;
  'workflow-tags': DefinitionTag[];
  'task-tags': DefinitionTag[];
}

/** Parsed when first used. */
interface Held {
  json: string | undefined;
  value?: unknown;
}

export class CatalogCopy implements Catalog {
  private latestRevision = 0;
  private readonly held: Record<EntryKind, Map<string, Map<number, Held>>> = {
    workflow: new Map(),
    task: new Map(),
    'workflow-tags': new Map(),
    'task-tags': new Map(),
  };

  constructor(private readonly log: Log) {}

  get revision(): number {
    return this.latestRevision;
  }

  /** Overlapping reads may finish in any order, so entries older than the copy are ignored. */
  catchUp(changed: readonly RevisedEntry[]): void {
    const known = this.latestRevision;
    for (const { kind, name, version, json, revision } of changed) {
      if (revision <= known) continue;
      const versions = this.held[kind].get(name) ?? new Map<number, Held>();
      if (json === null) versions.delete(version);
      else versions.set(version, { json });
      if (versions.size === 0) this.held[kind].delete(name);
      else this.held[kind].set(name, versions);
      this.latestRevision = Math.max(this.latestRevision, revision);
    }
  }

  workflow(name: string, version?: number): WorkflowDef | undefined {
    const exact = version === undefined ? undefined : this.read('workflow', name, version);
    if (exact || version) return exact;
    return this.read('workflow', name, this.versions('workflow', name).at(-1) ?? 0);
  }

  task(name: string): TaskDef | undefined {
    return this.read('task', name, 0);
  }

  tags(kind: DefinitionKind, name: string): DefinitionTag[] {
    return this.read(`${kind}-tags`, name, 0) ?? [];
  }

  names(kind: DefinitionKind): string[] {
    return [...this.held[kind].keys()].sort();
  }

  /** In rising order. */
  versions(kind: DefinitionKind, name: string): number[] {
    return [...(this.held[kind].get(name)?.keys() ?? [])].sort((a, b) => a - b);
  }

  /** A damaged entry is reported once and then reads as absent, so that it can be saved over or deleted. */
  read<Kind extends EntryKind>(kind: Kind, name: string, version: number): Contents[Kind] | undefined {
    const held = this.held[kind].get(name)?.get(version);
    if (held?.json !== undefined) {
      try {
        held.value = parseJson(held.json);
      } catch (error) {
        this.log.error({ kind, definition: name, version, err: error }, 'A stored definition is unreadable');
      }
      held.json = undefined;
    }
    return held?.value as Contents[Kind] | undefined;
  }
}
