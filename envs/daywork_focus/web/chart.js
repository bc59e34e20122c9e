// Load and energy over the episode, with the spells of focus and the messages.

import { h, svg } from "../../shell/dom.js";
import { fixed } from "../../shell/format.js";

const LEVELS = [1, 0.75, 0.5, 0.25, 0];
// The axis of a very long episode grows by this many minutes at a time.
const STRETCH = 480;

export function chart({ minute, time_remaining_seconds: seconds }, steps, received) {
  const total = Math.min(minute + seconds / 60, STRETCH * (1 + Math.floor(minute / STRETCH)));
  const points = steps.map((step) => step.kept);
  const line = (name) =>
    svg(`polyline.${name}`, {
      points: points.map((point) => `${point.minute},${1 - point[name]}`).join(" "),
    });
  const spell = ({ action, error, kept }, index) => {
    const from = points[index].minute;
    const box = { x: from, width: kept.minute - from, height: 1 };
    return action.action_type === "focus" && !error && svg("rect", box);
  };
  const dot = ({ minute: at, outcome, mark }) =>
    h("i", {
      class: mark,
      style: { "--at": at / total },
      title: outcome,
    });
  const { load, energy } = points.at(-1);
  const summary = `Load and energy over ${minute} minutes, now ${fixed(load)} and ${fixed(energy)}`;
  const keys = { load: "load", energy: "energy", spell: "focusing", dot: "message" };
  return [
    h(
      "div.row",
      {},
      h("h3", {}, "Load and energy"),
      h("span.spacer"),
      Object.entries(keys).map(([kind, meaning]) =>
        h("small.muted", {}, h(`i.swatch.${kind}`), meaning),
      ),
    ),
    h(
      "div.plot",
      { role: "img", "aria-label": summary },
      h(
        "div.levels",
        {},
        LEVELS.map((level) => h("span", {}, level)),
      ),
      svg(
        "svg",
        { viewBox: `0 0 ${total} 1`, preserveAspectRatio: "none" },
        steps.slice(1).map(spell),
        svg("path", { d: LEVELS.map((level) => `M0 ${level}H${total}`).join("") }),
        line("energy"),
        line("load"),
      ),
      h("div.dots", {}, received.map(dot)),
      h(
        "div.minutes",
        {},
        [0, total / 2, total].map((at) => h("span", {}, `${at} min`)),
      ),
    ),
  ];
}
