/** Warnings about schedules and definitions: before a save, and in the replies of saves. */

import type { FastifyReply } from 'fastify';
import type { EngineChecks } from '../../warnings/engine-checks.js';
import { type TimingChecks, Warnings } from '../../warnings/warnings.js';
import { taskDef, workflowDef } from '../../wire/definitions.js';
import { type Warning, warningsReply, warningsRequest } from '../../wire/warnings.js';
import type { Routes } from '../api.js';

/** Proxies commonly allow 4 KB for all of a reply's headers. */
const MAX_HEADER_CHARACTERS = 2500;

/**
 * Conductor's definition routes have no reply body, so their warnings go in the Downbeat-Warnings header: a JSON list
 * of texts, in ASCII.
 */
export function setWarningsHeader(reply: FastifyReply, subjects: readonly { name: string }[], all: Warning[][]): void {
  const texts = all.flatMap((warnings, index) => warnings.map(({ message }) => `${subjects[index]?.name}: ${message}`));
  if (texts.length === 0) return;
  const encode = (text: string): string =>
    JSON.stringify(text).replace(/[^ -~]/g, (each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, '0')}`);
  let length = 0;
  const shown = texts.map(encode).filter((text) => {
    length += text.length + 1;
    return length <= MAX_HEADER_CHARACTERS;
  });
  const omitted = texts.length - shown.length;
  if (omitted > 0) shown.push(encode(`${omitted} more; POST /api/scheduler/warnings lists them`));
  reply.header('downbeat-warnings', `[${shown.join(',')}]`);
}

/** Spreads the results for the valid items back over the positions of all items. */
function aligned(parsed: readonly unknown[], results: Warning[][]): Warning[][] {
  return parsed.map((item) => (item ? (results.shift() ?? []) : []));
}

export function warningRoutes(engine: EngineChecks, checkTiming: TimingChecks): Routes {
  return (api) => {
    api.post(
      '/api/scheduler/warnings',
      {
        schema: {
          operationId: 'getWarnings',
          summary: 'The warnings that saving these schedules and definitions would give. Nothing is saved',
          tags: ['Schedules'],
          body: warningsRequest,
          response: { 200: warningsReply },
        },
      },
      async ({ body }) => {
        const workflows = body.workflows.map((given) => workflowDef.safeParse(given).data);
        const tasks = body.tasks.map((given) => taskDef.safeParse(given).data);
        const valid = workflows.filter((each) => each !== undefined);
        const warnings = new Warnings(engine, [
          ...body.assumeRegistered.map((each) => ({ ...each, tasks: [] })),
          ...valid,
        ]);
        return {
          schedules: await warnings.ofSchedules(body.schedules, checkTiming),
          workflows: aligned(workflows, await warnings.ofWorkflows(valid)),
          tasks: aligned(tasks, await warnings.ofTasks(tasks.filter((each) => each !== undefined))),
        };
      },
    );
  };
}
