/** The form for a schedule, beside a preview that follows the typing. */

import { Button, Group } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { Link, useNavigate } from 'react-router';
import type { Schedule, Tag } from '../../api/types.js';
import { announce, announceFailure } from '../../components/announce.js';
import { Notice } from '../../components/notice.js';
import { onSubmit } from '../../components/on-submit.js';
import { Page } from '../../components/page.js';
import { pauseInWords } from '../../schedule-words/state.js';
import { paths } from '../../shell/paths.js';
import { type Draft, draftOf, editedTiming, nameOf, zoneOf } from './draft.js';
import classes from './editor.module.css';
import { fieldErrorsOf, isAllAtFields } from './field-errors.js';
import { FieldWarnings, WarningsProvider } from './field-warnings.js';
import { IdentityFields } from './identity-fields.js';
import { LeaveGuard } from './leave-guard.js';
import { PolicyFields } from './policy-fields.js';
import { PreviewPanel, usePreview } from './preview-panel.js';
import { createSchedule, saveTags, updateSchedule } from './save.js';
import { TimingFields } from './timing-fields.js';
import { problemInCall } from './url-call-draft.js';
import { problemInInput, WorkflowFields } from './workflow-fields.js';

interface EditorProps {
  schedule: Schedule;
  tags: readonly Tag[];
  isNew: boolean;
}

export function Editor({ schedule, tags, isNew }: EditorProps): ReactNode {
  const navigate = useNavigate();
  const [before] = useState(() => draftOf(schedule, tags));
  const form = useForm<Draft>({
    initialValues: before,
    validate: { call: problemInCall, input: problemInInput },
    validateInputOnBlur: ['call.headers', 'input'],
  });
  const edit = { before, after: form.values, isNew };
  const name = nameOf(edit);
  const zone = zoneOf(form.values.crons);
  const isPaused = isNew ? form.values.startsPaused : schedule.paused;
  const preview = usePreview(editedTiming(schedule, edit), isNew ? undefined : schedule);

  const save = useMutation({
    mutationFn: async () => {
      await (isNew ? createSchedule(schedule, edit) : updateSchedule(edit));
      await saveTags(name, isNew ? [] : before.tags, edit.after.tags).catch((error: Error) =>
        announceFailure({ message: `The schedule is saved, but its tags are not: ${error.message}` }),
      );
    },
    meta: { leavesPage: true },
    onError: (error) => form.setErrors(fieldErrorsOf(error)),
    onSuccess: () => {
      announce(`${isNew ? 'Created' : 'Saved'} ${name}`);
      void navigate(paths.schedule(name), { state: { isSaved: true } });
    },
  });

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
            isInline={before.starts !== 'url' && schedule.startWorkflowRequest.workflowDef !== undefined}
          />
          <PolicyFields form={form} />
          <div className={classes.footer}>
            <FieldWarnings at="policy" />
            {save.error && !isAllAtFields(save.error) && (
              <Notice tone="bad" title="Not saved">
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
      <LeaveGuard isDirty={JSON.stringify(before) !== JSON.stringify(form.values)} />
    </Page>
  );
}
