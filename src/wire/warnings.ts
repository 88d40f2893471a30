/** A warning about input that is accepted, but probably does not do what its author meant. */

import { z } from 'zod';

export const warning = z
  .object({
    message: z.string().describe('What is wrong, and what to do about it'),
    field: z.string().optional().describe('The dotted path of the field, such as cronSchedules.1.cronExpression'),
    fix: z
      .object({ field: z.string(), value: z.union([z.string(), z.number()]) })
      .optional()
      .describe('Setting this field to this value removes the warning'),
  })
  .meta({ id: 'Warning' });
export type Warning = z.output<typeof warning>;
