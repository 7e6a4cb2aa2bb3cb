const CONTROLS = 'button, a[href], summary, [role="menuitem"]';
const DOUBLE_CLICK_MS = 500;
const DOUBLE_CLICK_PIXELS = 4;

const getLabel = (control: Element | null) => control?.ariaLabel ?? control?.textContent;

/**
 * Cancels the second click of a double click. The first may have removed a row or closed a dialog, so that another
 * control now lies under the pointer. A Button with `data-repeatable` receives every click.
 */
export function suppressDoubleClicks(): void {
  let previous: { event: MouseEvent; control: Element | null } | undefined;

  function isSecondClick(event: MouseEvent, control: Element): boolean {
    if (!previous) return false;
    if (control === previous.control) return event.detail > 1 && control.matches('.button:not([data-repeatable])');
    if (event.detail > 1) return true;
    // Touch screens and remote desktops may report a double click as two single clicks.
    return (
      getLabel(control) === getLabel(previous.control) &&
      event.timeStamp - previous.event.timeStamp < DOUBLE_CLICK_MS &&
      Math.hypot(event.x - previous.event.x, event.y - previous.event.y) <= DOUBLE_CLICK_PIXELS
    );
  }

  function filterClick(event: MouseEvent): void {
    // `detail` is 0 for a click from the keyboard.
    if (event.detail === 0) return;
    const control = (event.target as Element).closest(CONTROLS);
    if (control && isSecondClick(event, control)) {
      event.preventDefault();
      event.stopPropagation();
    } else previous = { event, control };
  }
  addEventListener('click', filterClick, { capture: true });
}
