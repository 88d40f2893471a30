/**
 * The one place that produces warnings about schedules and definitions. Saves, `apply` and the editor all ask it.
 * An instance serves one request: it caches look-ups, and counts the request's own definitions as registered.
 */

import { giveWay, shouldGiveWay } from '../common/give-way.js';
import { isJsonObject } from '../common/json.js';
import { placedTasks, type TaskDef, type WorkflowDef, workflowDef } from '../wire/definitions.js';
import { type StartWorkflowRequest, startWorkflowRequest } from '../wire/start-request.js';
import { MAX_WARNINGS, type Warning, warningsUnder } from '../wire/warnings.js';
import { taskDefWarnings, workflowDefWarnings } from './definition-warnings.js';
import type { EngineChecks } from './engine-checks.js';
import { ignoredFieldWarnings, startRequestWarnings } from './schedule-warnings.js';

type Found = Pick<WorkflowDef, 'tasks'> | 'missing' | 'unknown';

/** The scheduler's warnings about when a schedule runs, for each schedule as it was sent. */
export type TimingChecks = (schedules: readonly unknown[]) => Promise<Warning[][]>;

/** A slow or unreachable Conductor must not hold up a save. */
const LOOK_UP_MILLISECONDS = 3000;

const keyOf = (name: string, version: number | undefined): string => `${version ?? 0} ${name}`;

const labelOf = (name: string, version: number | undefined): string =>
  version ? `Version ${version} of the workflow '${name}'` : `The workflow '${name}'`;

async function forEach<Item>(
  items: readonly Item[],
  check: (item: Item, index: number) => Promise<Warning[]> | Warning[],
): Promise<Warning[][]> {
  const results: Warning[][] = [];
  for (const [index, item] of items.entries()) {
    results.push((await check(item, index)).slice(0, MAX_WARNINGS));
    if (shouldGiveWay()) await giveWay();
  }
  return results;
}

export class Warnings {
  private readonly found = new Map<string, Found>();
  private lookUpTimeLeft = LOOK_UP_MILLISECONDS;

  constructor(
    private readonly engine: EngineChecks,
    unsaved: readonly Pick<WorkflowDef, 'name' | 'version' | 'tasks'>[] = [],
  ) {
    for (const definition of unsaved.toSorted((a, b) => a.version - b.version)) {
      for (const version of [definition.version, undefined])
        this.found.set(keyOf(definition.name, version), definition);
    }
  }

  ofTasks(definitions: readonly TaskDef[]): Promise<Warning[][]> {
    return forEach(definitions, (definition) => [...taskDefWarnings(definition), ...this.engine.checkTask(definition)]);
  }

  ofWorkflows(definitions: readonly WorkflowDef[]): Promise<Warning[][]> {
    return forEach(definitions, (definition) => this.ofWorkflow(definition));
  }

  /** The timing and the start request are checked separately, so a half-written schedule gets the warnings of its valid half. */
  async ofSchedules(schedules: readonly unknown[], checkTiming: TimingChecks): Promise<Warning[][]> {
    const timings = await checkTiming(schedules);
    return forEach(schedules, async (given, index) => {
      if (!isJsonObject(given)) return [];
      const request = startWorkflowRequest.safeParse(given.startWorkflowRequest).data;
      const ofStart = request ? warningsUnder('startWorkflowRequest', await this.ofStart(request)) : [];
      return [...(timings[index] ?? []), ...ofStart, ...ignoredFieldWarnings(given)];
    });
  }

  private async ofWorkflow(definition: WorkflowDef): Promise<Warning[]> {
    const { failureWorkflow, failureWorkflowVersion } = definition;
    return [
      ...this.engine.checkRunnable(definition),
      ...(await this.ofSubWorkflows(definition)),
      ...(await this.ifMissing('failureWorkflow', failureWorkflow, failureWorkflowVersion)),
      ...workflowDefWarnings(definition),
      ...this.engine.checkWorkflow(definition),
    ];
  }

  private async ofStart(request: StartWorkflowRequest): Promise<Warning[]> {
    const inline = workflowDef.safeParse(request.workflowDef).data;
    return [
      ...(await this.engine.checkStart(request)),
      ...(inline ? warningsUnder('workflowDef', await this.ofWorkflow(inline)) : []),
      ...(request.workflowDef ? [] : await this.ofRegistered(request)),
      ...startRequestWarnings(request),
    ];
  }

  /** Only what makes a run fail. The definition's other warnings are given when it is saved. */
  private async ofRegistered({ name, version }: StartWorkflowRequest): Promise<Warning[]> {
    const found = await this.find(name, version);
    if (found === 'unknown') return [];
    if (found === 'missing') {
      const message = `${labelOf(name, version)} is not defined; each start fails until it is.`;
      if (!version || (await this.find(name, undefined)) === 'missing') return [{ field: 'name', message }];
      return [{ field: 'version', message: `${message} Use 0 for the latest.`, fix: { field: 'version', value: 0 } }];
    }
    const warnings = [...this.engine.checkRunnable(found), ...(await this.ofSubWorkflows(found))];
    return warnings.map(({ message }) => ({ field: 'name', message: `In the workflow '${name}': ${message}` }));
  }

  private async ofSubWorkflows({ tasks }: Pick<WorkflowDef, 'tasks'>): Promise<Warning[]> {
    const warnings: Warning[] = [];
    for (const { task, path } of placedTasks(tasks)) {
      const child = task.type === 'SUB_WORKFLOW' ? task.subWorkflowParam : undefined;
      if (!child || child.workflowDefinition) continue;
      warnings.push(...(await this.ifMissing(`${path}.subWorkflowParam.name`, child.name, child.version)));
    }
    return warnings;
  }

  private async ifMissing(field: string, name: string | undefined, version: number | undefined): Promise<Warning[]> {
    if (!name?.trim() || name.includes('${') || (await this.find(name, version)) !== 'missing') return [];
    return [{ field, message: `${labelOf(name, version)} is not defined. Register it before it is needed.` }];
  }

  private async find(name: string, version: number | undefined): Promise<Found> {
    const key = keyOf(name, version);
    const found = this.found.get(key) ?? (await this.lookUp(name, version));
    this.found.set(key, found);
    return found;
  }

  private async lookUp(name: string, version: number | undefined): Promise<Found> {
    if (this.lookUpTimeLeft <= 0) return 'unknown';
    const began = performance.now();
    try {
      return (await this.engine.findWorkflow(name, version || undefined)) ?? 'missing';
    } catch {
      this.lookUpTimeLeft = 0;
      return 'unknown';
    } finally {
      this.lookUpTimeLeft -= performance.now() - began;
    }
  }
}
