// The messages that float over the page.

import { button, redraw } from "./dom.js";

const notice = document.getElementById("notice");

/** Shows the text until it is dismissed or replaced. With none, clears it. */
export function notify(text) {
  notice.hidden = !text;
  const dismiss = button("dismiss", "✕", () => notify(), { "aria-label": "Dismiss" });
  redraw(notice, text && [text, dismiss]);
}

/** Says that the server is `lost`, or `slow` to answer. With neither, clears it. */
export function showConnection({ lost = false, slow = false } = {}) {
  document.getElementById("offline").hidden = !lost;
  document.getElementById("waiting").hidden = lost || !slow;
  document.body.classList.toggle("stalled", lost || slow);
}
