/** The reply of GET /api/doctor. */

import { z } from 'zod';

export const doctorReport = z
  .object({
    healthy: z.boolean().describe('No check has found a problem'),
    checks: z.array(
      z.object({
        name: z.string(),
        status: z.enum(['ok', 'warning', 'problem']),
        finding: z.string(),
        remedy: z.string().optional().describe('Present for a warning or a problem'),
      }),
    ),
  })
  .meta({ id: 'DoctorReport' });
export type DoctorReport = z.output<typeof doctorReport>;
