/** A form's submit handler that stays on the page. */

import type { SyntheticEvent } from 'react';

export function onSubmit(act: () => void): (event: SyntheticEvent) => void {
  return (event) => {
    event.preventDefault();
    // React passes a dialog's events on to the form from which it was opened.
    event.stopPropagation();
    act();
  };
}
