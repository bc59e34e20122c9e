// The two lists around the grid: the open shifts, and the conflicts with their reasons.

import { h } from "../../shell/dom.js";
import { chip, dropZone } from "./shift.js";

export function openShifts(scene) {
  const { roster, days, moves } = scene;
  const byDay = Map.groupBy(roster.open, (shift) => shift.day);
  const groups = days
    .filter((day) => byDay.has(day.index))
    .map((day) =>
      h(
        "div.day",
        {},
        h("b", {}, day.name),
        byDay.get(day.index).map((shift) => chip(scene, shift)),
      ),
    );
  const none = roster.open.length ? "None this week." : "None. Drop a shift here to reopen it.";
  return h(
    "section.open",
    { "aria-label": "Open shifts", ...dropZone(({ holder }) => holder, moves.remove) },
    h("h3", {}, `Open shifts · ${roster.open.length}`),
    h("div.scrolls", { "data-key": "open" }, groups.length ? groups : h("p.muted", {}, none)),
  );
}

export function conflictList({ conflicts, inWords }) {
  const entry = ({ severity, description }) =>
    h(
      "li",
      {},
      h("span.tag", { class: severity === "hard" ? "bad" : "warn" }, severity),
      " ",
      inWords(description),
    );
  return (
    conflicts.length > 0 &&
    h(
      "section.conflicts",
      { "aria-label": "Conflicts" },
      h("h3", {}, "Conflicts"),
      h("ul", {}, conflicts.map(entry)),
    )
  );
}
