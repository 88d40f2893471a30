/** Warnings about a schedule or definition that an attached Conductor will run. */

import { SECOND } from '../common/clock.js';
import { Unavailable } from '../common/errors.js';
import type { EngineChecks } from '../warnings/engine-checks.js';
import { placedTasks, workflowDef } from '../wire/definitions.js';
import { secretsNamedIn } from '../wire/secrets.js';
import type { Warning } from '../wire/warnings.js';
import type { ConductorClient, Server } from './client.js';
import { complaintOf, describe, isSuccess, jsonOf } from './replies.js';

const LOOK_UP_TIMEOUT = 2 * SECOND;

function secretWarnings(field: string, value: unknown): Warning[] {
  const names = [...secretsNamedIn(value)].slice(0, 5).join(', ');
  if (!names) return [];
  const message = `Secrets (${names}) are Conductor's to resolve: Downbeat's secrets are not used while it is attached. Check that your Conductor supports them and has these.`;
  return [{ field, message }];
}

export function attachedChecks({ availability }: Server, client: ConductorClient): EngineChecks {
  return {
    async findWorkflow(name, version) {
      const obstacle = availability.obstacle();
      if (obstacle !== undefined) throw new Unavailable(obstacle);
      const path = `/metadata/workflow/${encodeURIComponent(name)}`;
      const reply = await client.send({
        operation: 'get',
        path,
        query: version ? { version } : {},
        timeout: LOOK_UP_TIMEOUT,
      });
      if (reply.kind === 'reply' && reply.status === 404 && complaintOf(reply) !== undefined) return undefined;
      if (reply.kind !== 'reply' || !isSuccess(reply)) throw new Unavailable(describe(reply));
      return workflowDef.safeParse(jsonOf(reply)).data ?? { tasks: [] };
    },
    async checkStart({ workflowDef: inline }) {
      if (!inline || (Array.isArray(inline.tasks) && inline.tasks.length > 0 && inline.name)) return [];
      return [
        { field: 'workflowDef', message: 'Every start will fail. workflowDef needs a name and at least one task.' },
      ];
    },
    checkRunnable: ({ tasks }) =>
      placedTasks(tasks).flatMap(({ task, path }) => secretWarnings(`${path}.inputParameters`, task.inputParameters)),
    checkWorkflow: () => [],
    checkTask: ({ inputTemplate }) => secretWarnings('inputTemplate', inputTemplate),
  };
}
