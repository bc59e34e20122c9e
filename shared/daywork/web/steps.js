// The episode so far: as a log with each step's reward, and as the text that a model reads.

import { h } from "./dom.js";
import { count, fixed, signed, tone, words } from "./format.js";
import { stringify } from "./json.js";

// The log is drawn anew at each step. The slider reaches the older ones.
const MOST_LOGGED = 250;

export function stepLog(steps) {
  const numbered = [...steps.entries()].slice(1).slice(-MOST_LOGGED).reverse();
  const empty = "Make a move, or watch greedy. Each step's reward shows here, part by part.";
  return [
    h("h2", {}, "Steps"),
    numbered.length
      ? h("ol.scrolls", { "data-key": "log", tabindex: 0 }, numbered.map(entry))
      : h("p.muted", {}, empty),
  ];
}

function entry([number, step]) {
  const part = ([name, value]) =>
    h("li.tag", { class: tone(value) }, `${words(name)} ${signed(value)}`);
  return h(
    "li",
    { class: step.error && "refused", title: `${stringify(step.action)}\n${step.message}` },
    h(
      "p.step-head",
      {},
      h("span.muted", {}, `${number} · ${step.by} · score ${fixed(step.score)}`),
      h("b", { class: tone(step.reward) }, signed(step.reward)),
    ),
    h("p.said", {}, step.message),
    h("ul.tags", {}, Object.entries(step.parts).map(part)),
  );
}

export function transcript(steps) {
  const turn = ({ action, text }) => [
    action && h("pre.sent", {}, stringify(action)),
    h("pre.seen", {}, text),
  ];
  const characters = steps.reduce((sum, step) => sum + step.text.length, 0);
  return [
    h(
      "p.muted",
      {},
      "The whole problem once, then after each action only what changed: ",
      `${count(characters, "character")} so far.`,
    ),
    h("div.scrolls", { "data-key": "transcript", tabindex: 0 }, h("div.turns", {}, steps.map(turn))),
  ];
}
