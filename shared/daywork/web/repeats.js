// A move redraws the board, so the second click of a double click would land on another move.

/** Returns whether the event now being handled in `root` is such a click, or a key held down. */
export function watchRepeats(root) {
  let repeating = false;
  const note = (isRepeat) => {
    if (!isRepeat) return;
    repeating = true;
    setTimeout(() => (repeating = false));
  };
  const reset = () => (repeating = false);
  root.addEventListener("pointerdown", reset, true);
  root.addEventListener("click", (event) => note(event.detail > 1), true);
  root.addEventListener("keydown", (event) => (event.repeat ? note(true) : reset()), true);
  return () => repeating;
}
