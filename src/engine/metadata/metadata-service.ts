/** Saves and finds workflow and task definitions. Once a save is answered, every node uses it. */

import type { Caller } from '../../common/caller.js';
import type { Clock } from '../../common/clock.js';
import { Conflict, InvalidInput, NotFound } from '../../common/errors.js';
import { stringifyJson } from '../../common/json.js';
import type { Log } from '../../common/log.js';
import { type DefinitionTag, MAX_TAGS_ON_DEFINITION } from '../../wire/definition-tags.js';
import type { TaskDef, WorkflowDef } from '../../wire/definitions.js';
import { type Catalog, CatalogCopy } from './catalog.js';
import type { DefinitionKind, DefinitionStore, Entry } from './definition-store.js';
import { checkTaskDef, checkWorkflowDef } from './validation.js';

/** Routes have these names, so a workflow called so could not be read back. */
const RESERVED_NAMES = ['names', 'names-and-versions', 'latest-versions'];

export function noSuchDefinition(kind: DefinitionKind, name: string, version?: number): NotFound {
  return new NotFound(`No such ${kind} definition: '${name}'${version ? `, version ${version}` : ''}`);
}

export class MetadataService {
  private readonly copy: CatalogCopy;

  constructor(
    private readonly store: DefinitionStore,
    private readonly clock: Clock,
    log: Log,
  ) {
    this.copy = new CatalogCopy(log);
  }

  /**
   * All definitions, as of now at least, for one indexed query that mostly finds nothing. Call it once for a batch,
   * before opening a transaction: it reads through the pool.
   */
  catalog(): Promise<Catalog> {
    return this.current();
  }

  async workflow(name: string, version?: number): Promise<WorkflowDef> {
    const found = (await this.current()).workflow(name, version);
    if (!found) throw noSuchDefinition('workflow', name, version);
    return found;
  }

  /** By name, then by version. */
  async workflows(only?: string): Promise<WorkflowDef[]> {
    const copy = await this.current();
    return (only === undefined ? copy.names('workflow') : [only]).flatMap((name) =>
      copy.versions('workflow', name).flatMap((version) => copy.read('workflow', name, version) ?? []),
    );
  }

  async checkWorkflow(definition: WorkflowDef, root = ''): Promise<void> {
    this.check(definition, await this.current(), root);
  }

  async createWorkflow(definition: WorkflowDef, overwrite: boolean, caller: Caller): Promise<void> {
    const { name, version } = definition;
    await this.checkWorkflow(definition);
    await this.change(caller, () => {
      if (!overwrite && this.copy.read('workflow', name, version)) {
        throw new Conflict(`Workflow definition '${name}', version ${version}, already exists`);
      }
      return [this.entryFor('workflow', definition, version, caller)];
    });
  }

  /** Atomic. */
  async saveWorkflows(definitions: readonly WorkflowDef[], caller: Caller): Promise<void> {
    const catalog = await this.current();
    for (const [index, definition] of definitions.entries()) this.check(definition, catalog, String(index));
    await this.change(caller, () => definitions.map((each) => this.entryFor('workflow', each, each.version, caller)));
  }

  async task(name: string): Promise<TaskDef> {
    const found = (await this.current()).task(name);
    if (!found) throw noSuchDefinition('task', name);
    return found;
  }

  async tasks(): Promise<TaskDef[]> {
    const copy = await this.current();
    return copy.names('task').flatMap((name) => copy.task(name) ?? []);
  }

  /** Atomic. */
  async saveTasks(definitions: readonly TaskDef[], caller: Caller): Promise<void> {
    for (const [index, definition] of definitions.entries()) checkTaskDef(definition, String(index));
    await this.change(caller, () => definitions.map((definition) => this.entryFor('task', definition, 0, caller)));
  }

  async updateTask(definition: TaskDef, caller: Caller): Promise<void> {
    checkTaskDef(definition);
    await this.change(caller, () => {
      this.mustExist('task', definition.name);
      return [this.entryFor('task', definition, 0, caller)];
    });
  }

  /** Running workflows keep their definition. Deleting the last version deletes the tags. */
  async delete(kind: DefinitionKind, name: string, version: number, caller: Caller): Promise<void> {
    await this.change(caller, () => {
      const versions = this.copy.versions(kind, name);
      if (!versions.includes(version)) throw noSuchDefinition(kind, name, version);
      const gone: Entry = { kind, name, version, json: null };
      const dropsTags = versions.length === 1 && this.copy.tags(kind, name).length > 0;
      return dropsTags ? [gone, { kind: `${kind}-tags`, name, version: 0, json: null }] : [gone];
    });
  }

  async tags(kind: DefinitionKind, name: string): Promise<DefinitionTag[]> {
    const copy = await this.current();
    this.mustExist(kind, name);
    return copy.tags(kind, name);
  }

  /** A key has one value: of several, the last stays. */
  async editTags(
    kind: DefinitionKind,
    name: string,
    caller: Caller,
    edit: (tags: DefinitionTag[]) => DefinitionTag[],
  ): Promise<void> {
    await this.change(caller, () => {
      this.mustExist(kind, name);
      const tags = [...new Map(edit(this.copy.tags(kind, name)).map((tag) => [tag.key, tag])).values()];
      if (tags.length > MAX_TAGS_ON_DEFINITION) {
        throw InvalidInput.at('tags', `a definition can have at most ${MAX_TAGS_ON_DEFINITION}`);
      }
      return [{ kind: `${kind}-tags`, name, version: 0, json: stringifyJson(tags) }];
    });
  }

  private async current(): Promise<CatalogCopy> {
    this.copy.catchUp(await this.store.changedSince(this.copy.revision));
    return this.copy;
  }

  /** `decide` sees every committed change in the copy, and no other writer runs meanwhile. */
  private change(caller: Caller, decide: () => Entry[]): Promise<void> {
    return this.store.change(this.copy.revision, caller, (changed) => {
      this.copy.catchUp(changed);
      return decide();
    });
  }

  private check(definition: WorkflowDef, catalog: Catalog, root: string): void {
    if (RESERVED_NAMES.includes(definition.name)) {
      throw InvalidInput.at(
        root ? `${root}.name` : 'name',
        `"${definition.name}" is reserved for an API route; choose another name`,
      );
    }
    checkWorkflowDef(definition, catalog, root);
  }

  private mustExist(kind: DefinitionKind, name: string): void {
    if (this.copy.versions(kind, name).length === 0) throw noSuchDefinition(kind, name);
  }

  private entryFor(kind: DefinitionKind, given: WorkflowDef | TaskDef, version: number, { actor }: Caller): Entry {
    const now = this.clock.now();
    const before = this.copy.read(kind, given.name, version);
    const stamps = before
      ? {
          createTime: before.createTime,
          createdBy: before.createdBy,
          updateTime: now,
          updatedBy: actor || given.updatedBy,
        }
      : { createTime: now, createdBy: actor || given.createdBy, updateTime: 0 };
    return { kind, name: given.name, version, json: stringifyJson({ ...given, ...stamps }) };
  }
}
