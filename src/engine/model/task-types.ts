/** The task types that the built-in engine runs, and how the API shows a task's type. */

import { Refusal } from '../../common/errors.js';
import type { WorkflowTask } from '../../wire/definitions.js';
import { isFork } from './compiled-definition.js';
import type { TaskState } from './state.js';

const SYSTEM_TYPES = [
  'DECISION',
  'DO_WHILE',
  'DYNAMIC',
  'EXCLUSIVE_JOIN',
  'FORK_JOIN',
  'FORK_JOIN_DYNAMIC',
  'HTTP',
  'HUMAN',
  'INLINE',
  'JOIN',
  'JSON_JQ_TRANSFORM',
  'LAMBDA',
  'NOOP',
  'SET_VARIABLE',
  'START_WORKFLOW',
  'SUB_WORKFLOW',
  'SWITCH',
  'TERMINATE',
  'WAIT',
] as const;
export type SystemType = (typeof SYSTEM_TYPES)[number];

const systemTypes: ReadonlySet<string> = new Set(SYSTEM_TYPES);

export function isSystemType(type: string): type is SystemType {
  return systemTypes.has(type);
}

/** Conductor's other built-in types. No worker would ever poll for one. */
const CONDUCTOR_ONLY =
  /^(EVENT|KAFKA_PUBLISH|JDBC|PULL_WORKFLOW_MESSAGES|HTTP_POLL|WAIT_FOR_WEBHOOK|GRPC|BUSINESS_RULE|AGENT|GET_AGENT_CARD|CANCEL_AGENT|LIST_MCP_TOOLS|CALL_MCP_TOOL|GENERATE_(IMAGE|AUDIO|VIDEO|PDF)|LLM_[A-Z_]+)$/;

export function whyNotRunnable({ type, taskReferenceName }: WorkflowTask): string | undefined {
  if (!CONDUCTOR_ONLY.test(type)) return undefined;
  return (
    `Task ${taskReferenceName} has the type ${type}, which the built-in engine does not run. ` +
    'Run Downbeat attached to a Conductor server for it: downbeat serve --conductor URL'
  );
}

export function checkRunnable(task: WorkflowTask): void {
  const why = whyNotRunnable(task);
  if (why) throw new Refusal(400, why);
}

/** Whether a task of this type may send its input to a server or a worker, which is when secrets are resolved. */
export function sendsSecrets(type: string): boolean {
  return !isSystemType(type) || type === 'HTTP' || type === 'DYNAMIC';
}

const OPERATORS: ReadonlySet<string> = new Set([
  'SWITCH',
  'DECISION',
  'FORK_JOIN',
  'FORK_JOIN_DYNAMIC',
  'JOIN',
  'EXCLUSIVE_JOIN',
  'DO_WHILE',
]);

/** Such a task only makes sense in its place in a definition. */
export function holdsOtherTasks(type: string): boolean {
  return OPERATORS.has(type);
}

/** As the API shows it, and as a worker polls for it. */
export function shownTypeOf({ step, chosen, status }: TaskState): string {
  if (chosen) return chosen;
  if (step.task.type === 'SIMPLE' || status === 'SKIPPED') return step.task.name;
  return isFork(step) ? 'FORK' : step.task.type;
}

const NAMED_BY_TYPE: ReadonlySet<string> = new Set(['FORK', 'JOIN', 'EXCLUSIVE_JOIN', 'SWITCH', 'DECISION']);

export function definitionNameOf(task: TaskState): string {
  const type = shownTypeOf(task);
  return task.chosen ?? (NAMED_BY_TYPE.has(type) ? type : task.step.task.name);
}
