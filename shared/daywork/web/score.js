// The running score, how it is made, and at the end the grade with its breakdown.

import { bar, h } from "./dom.js";
import { fixed, signed, words } from "./format.js";

export function scoreLine(observation, steps, task) {
  const earned = steps.reduce((sum, step) => sum + (step.reward ?? 0), 0);
  const figure = (name, label, value) =>
    h("div", { class: name }, h("dt", {}, label), h("dd", {}, value));
  const target = h("i.target", {
    style: { "--at": task.target_score },
    title: `Target ${fixed(task.target_score)}`,
  });
  const verdict = observation.grade?.passed ? "passed" : "not passed";
  const standing = observation.done ? verdict : `target ${fixed(task.target_score)}`;
  return [
    h(
      "dl",
      {},
      figure("now", `Score, ${standing}`, fixed(observation.score)),
      figure("earned", "Total reward", signed(earned)),
      figure("step", "Step", `${observation.step_count} / ${observation.max_steps}`),
    ),
    bar(observation.score, target),
  ];
}

/** Before there is a grade, the view's `note` says how the score is made. */
export function gradeCard(grade, { note } = {}) {
  if (!grade) return note && h("p.note.muted", {}, note);
  const mistakes = new Set(Object.values(grade.marks).flat());
  const sentence = (text, position) => h("li", { class: mistakes.has(position) && "fault" }, text);
  const kind = ([name, number]) => h("li.tag.bad", {}, `${words(name)} × ${number}`);
  const figure = ([name, value]) => h("li.tag", {}, `${words(name)} ${+value.toFixed(3)}`);
  return h(
    "section.card",
    { class: grade.passed ? "passed" : "failed", "aria-label": "Grade" },
    h(
      "h2",
      {},
      grade.passed ? "Passed" : "Not passed",
      grade.truncated && ": out of steps or time",
    ),
    h(
      "div.scrolls",
      { "data-key": "grade", tabindex: 0 },
      h("p", {}, grade.summary),
      h("ul.tags", {}, Object.entries(grade.mistakes).map(kind)),
      h("ul.explanation", {}, grade.explanation.map(sentence)),
      h(
        "details",
        {},
        h("summary", {}, "Figures"),
        h("ul.tags", {}, Object.entries(grade.breakdown).map(figure)),
      ),
    ),
  );
}
