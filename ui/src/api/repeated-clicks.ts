/**
 * Keeps a double click, or Enter pressed twice, from acting twice, on every page. A second click is dropped only when
 * the first one changed something on the server, so paging quickly still works.
 */

/** What the latest click landed on, and whether it has started a change. */
let latest: { target: EventTarget | null; hasActed: boolean } | undefined;
const targetsAtWork = new Map<object, EventTarget | null>();

export function noteChangeStarted(change: object): void {
  if (!latest || latest.hasActed) return;
  latest.hasActed = true;
  targetsAtWork.set(change, latest.target);
}

export function noteChangeEnded(change: object): void {
  targetsAtWork.delete(change);
}

export function dropRepeatedClicks(): void {
  const check = (event: MouseEvent): void => {
    const target = event.target instanceof Element ? event.target.closest('button') : null;
    // `detail` counts the clicks of a series. By the second one the button may be gone, and another in its place.
    if ((event.detail > 1 && latest?.hasActed) || (target && [...targetsAtWork.values()].includes(target))) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      latest = { target, hasActed: false };
    }
  };
  document.addEventListener('click', check, { capture: true });
}
