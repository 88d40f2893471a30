/** Warnings about what the built-in engine cannot run, or accepts and ignores. */

import { type FieldProblem, InvalidInput } from '../../common/errors.js';
import { giveWay } from '../../common/give-way.js';
import type { JsonObject } from '../../common/json.js';
import {
  type PlacedTask,
  placedTasks,
  type TaskDef,
  type WorkflowDef,
  type WorkflowTask,
} from '../../wire/definitions.js';
import { secretsNamedIn } from '../../wire/secrets.js';
import type { StartWorkflowRequest } from '../../wire/start-request.js';
import { type Warning, warningsUnder } from '../../wire/warnings.js';
import { isSystemType, sendsSecrets, whyNotRunnable } from '../model/task-types.js';
import { checkStartRequest } from '../running/new-execution.js';
import type { Secrets } from '../secrets/secrets.js';
import { kindOfType } from '../tasks/kinds.js';
import type { Catalog } from './catalog.js';
import type { MetadataService } from './metadata-service.js';
import { problemsFoundLater, readWorkflowDef } from './validation.js';

/** Conductor's fields that are stored and not acted on. */
const IGNORED = {
  workflow: [
    'rateLimitConfig',
    'inputSchema',
    'outputSchema',
    'workflowStatusListenerEnabled',
    'maskedFields',
    'cacheConfig',
  ],
  task: ['cacheConfig', 'onStateChange'],
  subWorkflow: ['idempotencyKey'],
  taskDef: ['inputSchema', 'outputSchema', 'isolationGroupId', 'executionNameSpace'],
};

const MAX_SECRETS_CHECKED = 100;

/** Typed clients send empty objects and zeros for what is unset. */
function isSet(value: unknown): boolean {
  return typeof value === 'object' && value !== null ? Object.values(value).some(isSet) : Boolean(value);
}

function ignored(object: JsonObject | undefined, fields: readonly string[]): Warning[] {
  return fields
    .filter((field) => isSet(object?.[field]))
    .map((field) => ({
      field,
      message: `${field} has no effect on the built-in engine. Remove it, or attach to Conductor.`,
    }));
}

function unresolvedSecrets(field: string, value: unknown): Warning[] {
  return [...secretsNamedIn(value)].map((name) => ({
    field,
    message: `The secret ${name} stays as text here. Secrets are resolved only in the inputs of HTTP and worker tasks.`,
  }));
}

function taskWarnings(task: WorkflowTask): Warning[] {
  const { type, taskReferenceName: ref } = task;
  const warnings = [
    ...ignored(task, IGNORED.task),
    ...warningsUnder('subWorkflowParam', ignored(task.subWorkflowParam, IGNORED.subWorkflow)),
  ];
  const hasNoEffect = (field: string): number =>
    warnings.push({ field, message: `${field} has no effect on ${ref}, which is a ${type} task. Remove it.` });
  const meant = type.trim().toUpperCase();
  if (meant !== type && (isSystemType(meant) || meant === 'SIMPLE')) {
    const message = `The task ${ref} waits for a worker that polls for '${type}'. Did you mean the type ${meant}?`;
    warnings.push({ field: 'type', message, fix: { field: 'type', value: meant } });
  }
  if (task.startDelay > 0 && !kindOfType(type).delayable) hasNoEffect('startDelay');
  if (task.asyncComplete && isSystemType(type) && !['HTTP', 'DYNAMIC', 'WAIT', 'HUMAN'].includes(type))
    hasNoEffect('asyncComplete');
  if (!sendsSecrets(type)) warnings.push(...unresolvedSecrets('inputParameters', task.inputParameters));
  return [...warnings, ...warningsUnder('taskDefinition', ignored(task.taskDefinition, IGNORED.taskDef))];
}

const asWarning =
  (effect: string) =>
  ({ path, message }: FieldProblem): Warning => ({
    field: path,
    message: `${effect} ${path}: ${message}`,
  });

export class BuiltInChecks {
  private nextRead: Promise<Catalog> | undefined;

  constructor(
    private readonly metadata: MetadataService,
    private readonly secrets: Secrets,
  ) {}

  /** Saves that shared a commit ask together, and so share a read that has not begun yet. */
  async findWorkflow(name: string, version: number | undefined): Promise<WorkflowDef | undefined> {
    this.nextRead ??= giveWay().then(() => {
      this.nextRead = undefined;
      return this.metadata.catalog();
    });
    return (await this.nextRead).workflow(name, version);
  }

  async checkStart(request: StartWorkflowRequest): Promise<Warning[]> {
    try {
      checkStartRequest(request);
      if (request.workflowDef) readWorkflowDef(request.workflowDef, await this.metadata.catalog());
      return [];
    } catch (error) {
      if (!(error instanceof InvalidInput)) throw error;
      return error.problems.map(asWarning('Every start will fail.'));
    }
  }

  checkRunnable({ tasks }: Pick<WorkflowDef, 'tasks'>): Warning[] {
    const placed = placedTasks(tasks);
    const unsupported = placed.flatMap(({ task, path }) => {
      const why = whyNotRunnable(task);
      return why ? [{ field: `${path}.type`, message: `Every start will fail. ${why}` }] : [];
    });
    return [...unsupported, ...this.missingSecretsOf(placed)];
  }

  checkWorkflow(definition: WorkflowDef): Warning[] {
    return [
      ...ignored(definition, IGNORED.workflow),
      ...['outputParameters', 'inputTemplate', 'variables'].flatMap((key) => unresolvedSecrets(key, definition[key])),
      ...placedTasks(definition.tasks).flatMap(({ task, path }) => warningsUnder(path, taskWarnings(task))),
      ...problemsFoundLater(definition).map(asWarning('This will not work when it runs.')),
    ];
  }

  checkTask(definition: TaskDef): Warning[] {
    const missing = this.missingSecrets(definition.inputTemplate, 'inputTemplate', new Set());
    return [...ignored(definition, IGNORED.taskDef), ...missing];
  }

  private missingSecretsOf(placed: readonly PlacedTask[]): Warning[] {
    const seen = new Set<string>();
    return placed
      .filter(({ task }) => sendsSecrets(task.type))
      .flatMap(({ task, path }) => this.missingSecrets(task.inputParameters, `${path}.inputParameters`, seen));
  }

  private missingSecrets(value: unknown, field: string, seen: Set<string>): Warning[] {
    return [...secretsNamedIn(value)].flatMap((name) => {
      const problem = seen.has(name) || seen.size >= MAX_SECRETS_CHECKED ? undefined : this.secrets.problemWith(name);
      seen.add(name);
      return problem ? [{ field, message: `${problem}.` }] : [];
    });
  }
}
