/** Keeps a dialog's form usable from the keyboard. Spread the result on the form. */

import { type FocusEvent, type RefObject, useEffect, useRef } from 'react';

interface FormFocus {
  ref: RefObject<HTMLFormElement | null>;
  onFocus(event: FocusEvent): void;
}

/** A new `error` moves the focus to the first invalid field. A button that goes away returns it to the last field used. */
export function useFormFocus(error: Error | null): FormFocus {
  const ref = useRef<HTMLFormElement>(null);
  const last = useRef<{ control?: HTMLElement; field?: HTMLElement }>({});
  useEffect(() => {
    if (!error) return;
    const invalid = ref.current?.querySelector<HTMLElement>('[aria-invalid=true]');
    // The confirm button loses the focus while it is busy.
    (invalid ?? (document.activeElement === document.body ? last.current.control : undefined))?.focus();
  }, [error]);
  useEffect(() => {
    const { control, field } = last.current;
    if (control && !control.isConnected && document.activeElement === document.body) field?.focus();
  });
  const onFocus = ({ target }: FocusEvent): void => {
    if (!(target instanceof HTMLElement)) return;
    last.current = { control: target, field: target.matches('input, textarea, select') ? target : last.current.field };
  };
  return { ref, onFocus };
}
