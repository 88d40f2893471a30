/** Conductor's routes for task definitions. */

import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import type { MetadataService } from '../../engine/metadata/metadata-service.js';
import type { EngineChecks } from '../../warnings/engine-checks.js';
import { Warnings } from '../../warnings/warnings.js';
import { type TaskDef, taskDef } from '../../wire/definitions.js';
import { taskName } from '../../wire/fields.js';
import { bulkOf } from '../../wire/replies.js';
import { emptyReply, type Routes } from '../api.js';
import { setWarningsHeader } from './warnings.js';

const PATH = '/api/metadata/taskdefs';
const tags = ['Definitions'];
const params = z.object({ name: taskName });

export function taskDefinitionRoutes(metadata: MetadataService, checks: EngineChecks): Routes {
  const warn = async (reply: FastifyReply, definitions: TaskDef[]): Promise<void> =>
    setWarningsHeader(reply, definitions, await new Warnings(checks).ofTasks(definitions));
  return (api) => {
    api.post(
      PATH,
      {
        schema: {
          operationId: 'saveTaskDefs',
          summary: 'Create or replace task definitions, all or none',
          tags,
          body: bulkOf(taskDef),
          response: { 200: emptyReply },
        },
      },
      async ({ body, caller }, reply) => {
        await metadata.saveTasks(body, caller);
        await warn(reply, body);
      },
    );
    api.put(
      PATH,
      {
        schema: {
          operationId: 'updateTaskDef',
          summary: 'Replace a task definition; 404 if it does not exist',
          tags,
          body: taskDef,
          response: { 200: emptyReply },
        },
      },
      async ({ body, caller }, reply) => {
        await metadata.updateTask(body, caller);
        await warn(reply, [body]);
      },
    );
    api.get(
      PATH,
      {
        schema: {
          operationId: 'listTaskDefs',
          summary: 'Every task definition',
          tags,
          response: { 200: z.array(taskDef) },
        },
      },
      () => metadata.tasks(),
    );
    api.get(
      `${PATH}/:name`,
      { schema: { operationId: 'getTaskDef', summary: 'A task definition', tags, params, response: { 200: taskDef } } },
      ({ params }) => metadata.task(params.name),
    );
    api.delete(
      `${PATH}/:name`,
      {
        schema: {
          operationId: 'deleteTaskDef',
          summary: 'Delete a task definition',
          tags,
          params,
          response: { 200: emptyReply },
        },
      },
      ({ params, caller }) => metadata.delete('task', params.name, 0, caller),
    );
  };
}
