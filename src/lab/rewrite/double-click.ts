import { CommandIDs } from './ids';

const BUTTON = `.jp-cell-toolbar [data-command="${CommandIDs.rewrite}"]`;

/** A second press within this time and distance counts as a double click on any system. */
const REPEAT_MS = 600;
const REPEAT_PX = 8;

/**
 * Discards the second click of a double click on the rewrite button. The first removes the button or
 * opens a dialog, so the second would hit Delete Cell or the dialog's backdrop.
 */
export function suppressDoubleClick(): void {
  let buttonPress: MouseEvent | undefined;
  let isSuppressed = false;
  const onMouseEvent = (event: MouseEvent): void => {
    if (event.type === 'mousedown') {
      isSuppressed = !!buttonPress && isRepeat(buttonPress, event);
      if (!isSuppressed) {
        const isButton = event.target instanceof Element && event.target.closest(BUTTON);
        buttonPress = isButton ? event : undefined;
      }
    }
    // A click from the keyboard has a `detail` of 0.
    if (isSuppressed && event.detail > 0) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  for (const type of ['mousedown', 'mouseup', 'click', 'dblclick'] as const) {
    window.addEventListener(type, onMouseEvent, { capture: true });
  }
}

function isRepeat(first: MouseEvent, second: MouseEvent): boolean {
  const distance = Math.hypot(second.clientX - first.clientX, second.clientY - first.clientY);
  const isOnToolbar = second.target instanceof Element && second.target.closest('.jp-cell-toolbar');
  const isOnButton = isOnToolbar && (second.target as Element).closest(BUTTON);
  return (
    distance <= REPEAT_PX &&
    (second.detail > 1 ||
      (!!isOnToolbar && !isOnButton && second.timeStamp - first.timeStamp < REPEAT_MS))
  );
}
