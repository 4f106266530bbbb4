/** Lets the arrow keys, Home and End move among the buttons within `host`, as Tab does. */
export function moveFocus(host: HTMLElement, event: KeyboardEvent): void {
  const buttons = [...host.querySelectorAll('button')];
  const currentIndex = buttons.findIndex(button => button === event.target);
  const indicesByKey: Record<string, number | undefined> = {
    ArrowDown: currentIndex + 1,
    ArrowUp: currentIndex - 1,
    Home: 0,
    End: buttons.length - 1
  };
  const targetIndex = indicesByKey[event.key];
  if (targetIndex !== undefined) {
    event.preventDefault();
    buttons[targetIndex]?.focus();
  }
}
