/** Checks what this installation can do. Unlike the health routes it asks the other servers, so it may take seconds. */

import { SECOND } from '../../common/clock.js';
import { type Diagnosis, problem } from '../../common/diagnosis.js';
import { messageOf } from '../../common/errors.js';
import { type DoctorReport, doctorReport } from '../../wire/doctor.js';
import type { Routes } from '../api.js';
import { shareWhilePending, within } from '../probing.js';

const CHECK_TIMEOUT = 20 * SECOND;

export function doctorRoutes(diagnoses: readonly Diagnosis[]): Routes {
  const examine = async (diagnosis: Diagnosis): Promise<DoctorReport['checks'][number]> => {
    const failed = (error: unknown) => problem(messageOf(error), diagnosis.remedy);
    return { name: diagnosis.name, ...(await within(CHECK_TIMEOUT, diagnosis.examine()).catch(failed)) };
  };
  const report = shareWhilePending(async (): Promise<DoctorReport> => {
    const checks = await Promise.all(diagnoses.map(examine));
    return { healthy: checks.every(({ status }) => status !== 'problem'), checks };
  });
  return (api) => {
    api.get(
      '/api/doctor',
      {
        schema: {
          operationId: 'getDoctorReport',
          summary: 'Checks the engine, the database, the lock and the archive; starts and deletes nothing',
          tags: ['Operations'],
          response: { 200: doctorReport },
        },
      },
      () => report(),
    );
  };
}
