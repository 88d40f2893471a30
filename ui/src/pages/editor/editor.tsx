/** The form for a schedule, beside a preview that follows the typing. */

import { Button, Group } from '@mantine/core';
import { useForm } from '@mantine/form';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { Link } from 'react-router';
import { Notice } from '../../components/notice.js';
import { onSubmit } from '../../components/on-submit.js';
import { Page } from '../../components/page.js';
import { pauseInWords } from '../../schedule-words/state.js';
import { paths } from '../../shell/paths.js';
import { ManagedWarning } from '../changes/managed.js';
import { AlertFields } from './alert-fields.js';
import { ConflictNotice } from './conflict-notice.js';
import { DateInputFields, problemInDateInputName } from './date-input-fields.js';
import { type Draft, draftOf, editedTiming, nameOf, zoneOf } from './draft.js';
import classes from './editor.module.css';
import { fieldErrorsOf, isAllAtFields } from './field-errors.js';
import { FieldWarnings, WarningsProvider } from './field-warnings.js';
import { IdentityFields } from './identity-fields.js';
import { LeaveGuard } from './leave-guard.js';
import { LimitFields } from './limit-fields.js';
import { PolicyFields } from './policy-fields.js';
import { PreviewPanel, usePreview } from './preview-panel.js';
import { type Base, SaveUnconfirmed } from './save.js';
import { TimingFields } from './timing-fields.js';
import { problemInCall } from './url-call-draft.js';
import { useSave } from './use-save.js';
import { problemInInput, WorkflowFields } from './workflow-fields.js';

export function Editor({ opened, isNew }: { opened: Base; isNew: boolean }): ReactNode {
  const [initialValues] = useState(() => draftOf(opened.value, opened.value.tags ?? []));
  const form = useForm<Draft>({
    initialValues,
    validate: { call: problemInCall, input: problemInInput, dateInputs: { name: problemInDateInputName } },
    validateInputOnBlur: ['call.headers', 'input'],
  });
  const { schedule, edit, save, conflict } = useSave(form, opened, isNew);
  const name = nameOf(edit);
  const zone = zoneOf(form.values.crons);
  const isPaused = isNew ? form.values.startsPaused : schedule.paused;
  const preview = usePreview(editedTiming(schedule, edit), isNew ? undefined : schedule);

  const element = useRef<HTMLFormElement>(null);
  const [attempts, setAttempts] = useState(0);
  useEffect(() => {
    if (attempts > 0) element.current?.querySelector<HTMLElement>('[aria-invalid=true]')?.focus();
  }, [attempts]);
  const showFirstError = (): void => setAttempts((count) => count + 1);
  const submit = (): void =>
    form.validate().hasErrors ? showFirstError() : save.mutate(undefined, { onError: showFirstError });

  const back = isNew ? { label: 'Schedules', to: paths.schedules } : { label: name, to: paths.schedule(name) };
  return (
    <Page title={isNew ? 'New schedule' : 'Edit schedule'} parent={back}>
      {!isNew && <ManagedWarning owner={schedule.managedBy} />}
      <WarningsProvider form={form} stored={schedule} edit={edit}>
        <form ref={element} className={classes.editor} onSubmit={onSubmit(submit)}>
          <IdentityFields form={form} isNew={isNew} />
          <TimingFields
            form={form}
            zone={zone}
            liveErrors={fieldErrorsOf(preview.error)}
            meaning={preview.data?.description}
          />
          <div className={classes.preview}>
            <PreviewPanel
              preview={preview}
              zone={zone}
              pause={isPaused ? (isNew ? '' : pauseInWords(schedule)) : undefined}
            />
          </div>
          <WorkflowFields
            form={form}
            isInline={edit.before.starts !== 'url' && schedule.startWorkflowRequest.workflowDef !== undefined}
          />
          <DateInputFields form={form} preview={preview} />
          <PolicyFields form={form} />
          <LimitFields form={form} />
          <AlertFields form={form} />
          <div className={classes.footer}>
            <FieldWarnings at="policy" />
            {conflict && <ConflictNotice conflict={conflict} zone={zone} />}
            {save.error && !conflict && !isAllAtFields(save.error) && (
              <Notice tone="bad" title={save.error instanceof SaveUnconfirmed ? 'No reply' : 'Not saved'}>
                {save.error.message}
              </Notice>
            )}
            <Group gap="xs">
              <Button type="submit" loading={save.isPending}>
                {isNew ? 'Create schedule' : 'Save changes'}
              </Button>
              <Button component={Link} to={back.to} variant="default">
                Cancel
              </Button>
            </Group>
          </div>
        </form>
      </WarningsProvider>
      <LeaveGuard isDirty={JSON.stringify(edit.before) !== JSON.stringify(form.values)} />
    </Page>
  );
}
