/** Labels on workflow and task definitions, which Conductor's SDKs read and write. */

import { z } from 'zod';
import { name, plainText, withoutNulls } from './fields.js';

export const MAX_TAGS_ON_DEFINITION = 100;

export const definitionTag = withoutNulls(
  z.object({
    key: name,
    value: z.union([plainText(1000), z.number(), z.boolean()], 'must be text, a number or a boolean').default(''),
    type: z.literal('METADATA', 'must be METADATA; set a rate limit on a task definition instead').optional(),
  }),
).meta({ id: 'DefinitionTag' });
export type DefinitionTag = z.output<typeof definitionTag>;
