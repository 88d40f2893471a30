/** The tag routes that Conductor's SDKs call for workflow and task definitions. */

import { z } from 'zod';
import type { DefinitionKind } from '../../engine/metadata/definition-store.js';
import type { MetadataService } from '../../engine/metadata/metadata-service.js';
import { listOf } from '../../wire/collections.js';
import { type DefinitionTag, definitionTag, MAX_TAGS_ON_DEFINITION } from '../../wire/definition-tags.js';
import { name } from '../../wire/fields.js';
import { emptyReply, type Routes } from '../api.js';

const tagList = listOf(definitionTag).max(MAX_TAGS_ON_DEFINITION);

const isSame = (a: DefinitionTag, b: DefinitionTag): boolean => a.key === b.key && String(a.value) === String(b.value);

export function definitionTagRoutes(metadata: MetadataService, kind: DefinitionKind): Routes {
  const path = `/api/metadata/${kind}/:name/tags`;
  const noun = kind === 'task' ? 'TaskDef' : 'WorkflowDef';
  const common = { tags: ['Definitions'], params: z.object({ name }), response: { 200: emptyReply } };

  return (api) => {
    api.get(
      path,
      {
        schema: {
          ...common,
          operationId: `get${noun}Tags`,
          summary: `A ${kind} definition's tags`,
          response: { 200: tagList },
        },
      },
      ({ params }) => metadata.tags(kind, params.name),
    );
    api.put(
      path,
      {
        schema: {
          ...common,
          operationId: `set${noun}Tags`,
          summary: `Replace a ${kind} definition's tags`,
          body: tagList,
        },
      },
      ({ params, body, caller }) => metadata.editTags(kind, params.name, caller, () => body),
    );
    api.post(
      path,
      {
        schema: {
          ...common,
          operationId: `add${noun}Tag`,
          summary: `Add a tag to a ${kind} definition`,
          body: definitionTag,
        },
      },
      ({ params, body, caller }) => metadata.editTags(kind, params.name, caller, (tags) => [...tags, body]),
    );
    api.delete(
      path,
      {
        schema: {
          ...common,
          operationId: `delete${noun}Tag`,
          summary: `Take a tag off a ${kind} definition`,
          body: definitionTag,
        },
      },
      ({ params, body, caller }) =>
        metadata.editTags(kind, params.name, caller, (tags) => tags.filter((tag) => !isSame(tag, body))),
    );
  };
}
