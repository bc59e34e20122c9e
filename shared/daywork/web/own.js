// A visitor's own problem in play. Its data lives in the tab's history, and not in the address:
// `place.own` has `options` (`instance` and `replay`), and the `names` and `notes` of its files.

import { send } from "./api.js";
import { button, h, redraw } from "./dom.js";
import { count } from "./format.js";
import { linkTo } from "./link.js";
import { notify } from "./notices.js";
import { inFormWords } from "./own-dialog.js";

const FORMATS = { csv: "CSV", xlsx: "Workbook", json: "JSON" };
// Each step takes a round trip, so of a longer plan only the end is played move by move.
const MOST_STEPS = 500;
const LAST_STEPS = 20;

/** The history entry and the address for what `/files` read. */
export function placeOf({ env, options, actions, notes }, names) {
  const first = actions.length > MOST_STEPS ? actions.length - LAST_STEPS : 0;
  const moves = actions.slice(first).map((action) => ({ action, by: "your plan" }));
  const own = ownPart({ ...options, replay: actions.slice(0, first) }, { names, notes });
  return [{ moves, position: moves.length, own }, addressOf(env, options)];
}

/** What the address leaves out of these options, with what `before` knew of the files. */
export function ownPart({ instance, replay }, before) {
  return instance && { ...before, options: { instance, replay } };
}

export function addressOf(env, options) {
  const { instance, replay, ...others } = options;
  return instance ? `${linkTo(env, others)}&own` : linkTo(env, options);
}

export function ownBar(env, player) {
  const element = h("section.card.own", { "aria-label": "Your files", hidden: true });

  async function download(format) {
    const { episode } = player;
    const options = { ...episode.options, replay: episode.replay };
    const reply = await send(`${env.name}/plan?format=${format}`, options);
    const href = URL.createObjectURL(await reply.blob());
    h("a", { href, download: `plan.${format}` }).click();
    URL.revokeObjectURL(href);
  }

  function show(own) {
    element.hidden = !own || !env.has_planner;
    const { names = "Your own problem", notes = [], options } = own ?? {};
    const save = ([format, label]) =>
      button(format, label, () => download(format).catch((error) => notify(error.message)));
    const today = options?.instance.today;
    redraw(
      element,
      h(
        "div.row",
        {},
        h("b", {}, names),
        today && h("span.muted", {}, `from ${today}`),
        h("span.spacer"),
        h("span.muted", {}, "Download the plan"),
        h("span.row", {}, Object.entries(FORMATS).map(save)),
      ),
      notes.length > 0 &&
        h(
          "details",
          { open: true },
          h("summary", {}, `${count(notes.length, "note")} on reading`),
          h(
            "ul.scrolls.warn",
            { tabindex: 0 },
            notes.map((note) => h("li", {}, inFormWords(note))),
          ),
        ),
    );
  }

  return { element, show };
}
