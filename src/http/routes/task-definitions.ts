/** Conductor's routes for task definitions. */

import { z } from 'zod';
import type { MetadataService } from '../../engine/metadata/metadata-service.js';
import { taskDef } from '../../wire/definitions.js';
import { name } from '../../wire/fields.js';
import { bulkOf } from '../../wire/replies.js';
import { emptyReply, type Routes } from '../api.js';

const PATH = '/api/metadata/taskdefs';
const tags = ['Definitions'];
const params = z.object({ name });

export function taskDefinitionRoutes(metadata: MetadataService): Routes {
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
      ({ body, caller }) => metadata.saveTasks(body, caller),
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
      ({ body, caller }) => metadata.updateTask(body, caller),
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
