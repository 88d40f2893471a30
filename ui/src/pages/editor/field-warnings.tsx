/** Shows each of the server's warnings beside the field that it is about. */

import type { UseFormReturnType } from '@mantine/form';
import { createContext, type ReactNode, use } from 'react';
import type { Schedule, Warning } from '../../api/types.js';
import { type LiveWarnings, useWarnings } from '../../api/warnings.js';
import { WarningNotice } from '../../components/warning-notice.js';
import { type Draft, type Edit, editedSchedule } from './draft.js';
import { problemInCall } from './url-call-draft.js';

type Form = UseFormReturnType<Draft>;
type Place = `cron ${number}` | 'bounds' | 'workflow' | 'policy';

const Context = createContext<(LiveWarnings & { form: Form }) | undefined>(undefined);

/** What cannot be read yet is left out, so that the other fields still get their warnings. */
function scheduleToCheck(stored: Schedule, edit: Edit): unknown {
  const check = (after: Draft): unknown => {
    const schedule = editedSchedule(stored, { ...edit, after });
    const isUnfinished = after.starts === 'url' && after.call.url.trim() === '';
    return { ...schedule, policy: schedule.policy ?? {}, ...(isUnfinished && { startWorkflowRequest: undefined }) };
  };
  const { before, after } = edit;
  const call = problemInCall.headers(after.call.headers, after) ? { ...after.call, headers: '' } : after.call;
  try {
    return check({ ...after, call });
  } catch {
    return check({ ...after, call, input: before.input });
  }
}

export function WarningsProvider(props: { form: Form; stored: Schedule; edit: Edit; children: ReactNode }): ReactNode {
  const warnings = useWarnings('schedules', [scheduleToCheck(props.stored, props.edit)]);
  return <Context value={{ ...warnings, form: props.form }}>{props.children}</Context>;
}

function cronIndexOf(field: string): number | undefined {
  const match = /^(?:cronExpression|zoneId|cronSchedules\.(\d+)\..*)$/.exec(field);
  return match ? Number(match[1] ?? 0) : undefined;
}

function placeOf({ field = '' }: Warning): Place {
  const index = cronIndexOf(field);
  if (index !== undefined) return `cron ${index}`;
  if (field.startsWith('startWorkflowRequest')) return 'workflow';
  return /^schedule(Start|End)Time$/.test(field) ? 'bounds' : 'policy';
}

function correctionOf({ fix }: Warning, form: Form): { label: string; apply(): void } | undefined {
  if (!fix) return undefined;
  const setting = (label: string, field: string, value: unknown): { label: string; apply(): void } => ({
    label,
    apply: () => form.setFieldValue(field, value),
  });
  const index = cronIndexOf(fix.field);
  if (index !== undefined) return setting(`Use ${fix.value}`, `crons.${index}.cronExpression`, fix.value);
  if (fix.field === 'policy.daylightSaving') return setting('Run it once on those days', 'daylightSaving', fix.value);
  if (fix.field === 'policy.onExcluded') return setting('Run on the previous allowed day', 'onExcluded', fix.value);
  return fix.field === 'startWorkflowRequest.version' ? setting('Use the latest version', 'version', '') : undefined;
}

export function FieldWarnings({ at }: { at: Place }): ReactNode {
  const context = use(Context);
  return context?.lists[0]
    ?.filter((warning) => placeOf(warning) === at)
    .map((warning) => (
      <WarningNotice
        key={warning.message}
        message={warning.message}
        correction={correctionOf(warning, context.form)}
        disabled={!context.isCurrent}
      />
    ));
}
