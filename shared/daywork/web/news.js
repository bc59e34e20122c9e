// What changed at the last step without the player's doing: the `News: ` lines of its message.

import { button, h, redraw } from "./dom.js";

const NEWS = "News: ";

export function newsOf({ message }) {
  const lines = message.split("\n").filter((line) => line.startsWith(NEWS));
  return lines.map((line) => line.slice(NEWS.length));
}

export function newsCard() {
  const element = h("section.card.news", { "aria-label": "News", hidden: true });
  const dismiss = () => (element.hidden = true);
  let shown;

  function draw(step) {
    if (step === shown) return;
    shown = step;
    const lines = newsOf(step).map((line) => h("li", {}, line));
    element.hidden = !lines.length;
    redraw(
      element,
      h("h2", {}, "News"),
      button("dismiss", "✕", dismiss, { class: "quiet", "aria-label": "Dismiss the news" }),
      h("ul.scrolls", { tabindex: 0 }, lines),
    );
  }
  return { element, draw };
}
