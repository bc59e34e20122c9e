// A move redraws the board, so the second click of a double click would land on another move.

/** Returns whether the event now being handled in `root` is such a click, or a key held down. */
export function watchRepeats(root) {
  let repeating = false;
  const note = (isRepeat) => {
    repeating = isRepeat;
    setTimeout(() => (repeating = false));
  };
  root.addEventListener("click", (event) => event.detail > 0 && note(event.detail > 1), true);
  root.addEventListener("keydown", (event) => note(event.repeat), true);
  return () => repeating;
}
