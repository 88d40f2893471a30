/** The editor's form, what it is based on, and its save. A conflict moves the form onto the newer revision. */

import type { UseFormReturnType } from '@mantine/form';
import { type UseMutationResult, useMutation } from '@tanstack/react-query';
import { useRef, useState } from 'react';
import { useNavigate } from 'react-router';
import { announce } from '../../components/announce.js';
import { paths } from '../../shell/paths.js';
import { mergeDrafts } from '../changes/merge.js';
import type { Conflict } from './conflict-notice.js';
import { type Draft, draftOf, type Edit, nameOf } from './draft.js';
import { fieldErrorsOf } from './field-errors.js';
import { type Base, ChangedElsewhere, SaveUnconfirmed, saveSchedule } from './save.js';

export interface Saving {
  schedule: Base['value'];
  edit: Edit;
  save: UseMutationResult<void, Error, void>;
  conflict: Conflict | undefined;
}

export function useSave(form: UseFormReturnType<Draft>, opened: Base, isNew: boolean): Saving {
  const navigate = useNavigate();
  const [{ base, before }, setStart] = useState(() => ({ base: opened, before: form.values }));
  const [conflict, setConflict] = useState<Conflict>();
  const wasUnconfirmed = useRef(false);
  const edit = { before, after: form.values, isNew };

  const moveOnto = ({ value: current, revision }: ChangedElsewhere['current']): void => {
    setConflict({ seen: base.value, seenRevision: base.revision, current });
    const saved = current ? draftOf(current, current.tags ?? []) : before;
    setStart({ base: { value: current ?? base.value, revision }, before: saved });
    form.setValues(mergeDrafts(before, form.getValues(), saved));
  };
  const save = useMutation({
    mutationFn: () => saveSchedule(base, edit, wasUnconfirmed.current),
    meta: { leavesPage: true },
    onMutate: () => setConflict(undefined),
    onError: (error) => {
      wasUnconfirmed.current ||= error instanceof SaveUnconfirmed;
      if (error instanceof ChangedElsewhere) moveOnto(error.current);
      form.setErrors(fieldErrorsOf(error));
    },
    onSuccess: () => {
      announce(`${isNew ? 'Created' : 'Saved'} ${nameOf(edit)}`);
      void navigate(paths.schedule(nameOf(edit)), { state: { isSaved: true } });
    },
  });
  return { schedule: base.value, edit, save, conflict };
}
