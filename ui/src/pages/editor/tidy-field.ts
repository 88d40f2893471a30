/** Takes the spaces off a name that was just typed. One that is stored, or was picked, stays as it is. */

import type { UseFormReturnType } from '@mantine/form';
import type { Draft } from './draft.js';

export function tidyField(form: UseFormReturnType<Draft>, path: string, known: readonly string[]): void {
  const typed = String(form.getInputProps(path).value);
  if (typed !== typed.trim() && !known.includes(typed)) form.setFieldValue(path, typed.trim());
}
