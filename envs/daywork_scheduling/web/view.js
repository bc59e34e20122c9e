// The roster as a staff-by-day grid, with the open shifts beside it.

import { button, focusOn, h, keyed, loadStyles, redraw } from "../../shell/dom.js";
import { count, percent } from "../../shell/format.js";
import { grid } from "./grid.js";
import { conflictList, openShifts } from "./lists.js";
import { WEEK, readRoster } from "./roster.js";
import { mountRota } from "./rota.js";
import { keyOf, shiftName } from "./shift.js";

await loadStyles(new URL("view.css", import.meta.url));

const NOTES = {
  instance: "The score is where the roster's cost falls among the reference costs.",
  task_easy: "The score grows with each shift that is covered without a conflict.",
  task_disrupted:
    "The score grows with the damage repaired, and falls with each change beyond those needed. " +
    "Where there are prices, the cost counts instead: the first full repair ends the episode " +
    "and scores 1 at par, and anything less scores under 0.2.",
  task_rota:
    "A rota scores at most 0.1 until it is legal. Then its cost decides: 1 at par, which is " +
    "shown at the end, and about a half at 10% over.",
};
const USUAL_NOTE =
  "The score stays low until most shifts are covered. After that, even hours, preferences " +
  "and the other soft rules decide it.";

export const scoring = (task, { instance }) => ({
  note: NOTES[instance ? "instance" : task.id] ?? USUAL_NOTE,
  shares: {
    coverage_score: "Shifts covered",
    fairness_score: "Even hours",
    constraint_score: "Rules kept",
    demand_score: "Demand met",
    preference_score: "Preferences met",
  },
});

export function mount(root, shell) {
  let draw;
  return (observation, steps) => {
    draw ??= (observation.rota ? mountRota : mountRoster)(root, shell);
    draw(observation, steps);
  };
}

function mountRoster(root, { act }) {
  let roster, lastStep;
  let week = 0;
  // What is in hand: an open `shift`, a `shift` and its `holder`, or a `holder` with all of theirs.
  let picked = null;

  const moves = {
    pick(wanted) {
      const same = picked?.shift === wanted?.shift && picked?.holder === wanted?.holder;
      picked = same ? null : wanted;
      draw();
    },
    async give({ shift, holder }, employee) {
      if (holder === employee) return putDown();
      const action = holder
        ? { action_type: "swap", employee_id: holder.id, target_employee_id: employee.id }
        : { action_type: "assign", employee_id: employee.id };
      const place = roster.open.indexOf(shift);
      await act({ ...action, shift_id: shift?.id });
      // On to the next open shift, or else stay with the one that moved.
      const next = !holder && roster.open[Math.min(place, roster.open.length - 1)];
      if (shift) focusOn(keyed(root, next ? keyOf(next) : keyOf(shift, employee)));
    },
    async remove({ shift, holder }) {
      await act({ action_type: "remove", employee_id: holder.id, shift_id: shift.id });
      focusOn(keyed(root, keyOf(shift)));
    },
  };

  function putDown() {
    if (!picked) return;
    const { shift, holder } = picked;
    moves.pick(null);
    focusOn(keyed(root, keyOf(shift, holder)));
  }

  function showWeek(wanted) {
    week = wanted;
    draw();
  }

  function draw() {
    const days = roster.days.slice(week * WEEK, (week + 1) * WEEK);
    const scene = { roster, days, picked, moves };
    const { disruptions_left: toCome } = roster;
    const submit = toCome ? `Next disruption (${toCome} to come)` : "Submit roster";
    redraw(
      root,
      h(
        "div.row",
        {},
        figures(roster),
        h("span.spacer"),
        roster.days.length > WEEK && weekPicker(roster, week, showWeek),
        button("submit", submit, () => act({ action_type: "submit" })),
      ),
      h("div.hand.row", { class: picked && "holding" }, hand(scene, putDown)),
      h("div.desk", {}, openShifts(scene), grid(scene)),
      conflictList(roster),
    );
  }

  root.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") putDown();
    if (["Delete", "Backspace"].includes(key) && picked?.shift && picked.holder)
      moves.remove(picked);
  });
  return (observation, steps) => {
    if (steps.at(-1) === lastStep) return;
    lastStep = steps.at(-1);
    roster = readRoster(observation, lastStep.action?.shift_id);
    picked = null;
    if (roster.moved) week = Math.floor(roster.moved.day / WEEK);
    draw();
  };
}

function figures({ metrics, objective }) {
  const { hard_violations: hard, soft_violations: soft } = metrics;
  return h(
    "ul.tags.figures",
    {},
    h("li.tag", {}, `${percent(metrics.coverage_rate)} covered`),
    h("li.tag", { class: hard > 0 && "bad" }, count(hard, "hard conflict")),
    h("li.tag", { class: soft > 0 && "warn" }, count(soft, "soft conflict")),
    h("li.tag", {}, `${metrics.fairness_delta} h between most and fewest`),
    objective != null && h("li.tag", {}, `cost ${objective}`),
  );
}

function weekPicker(roster, week, show) {
  const weeks = Array.from({ length: Math.ceil(roster.days.length / WEEK) }, (_, index) =>
    h("option", { selected: index === week }, `Week ${index + 1}`),
  );
  const onchange = ({ target }) => show(target.selectedIndex);
  return h("select", { "data-key": "week", "aria-label": "Week", onchange }, weeks);
}

function hand({ roster, picked, moves }, putDown) {
  if (!picked) {
    const hint =
      "Pick a shift and then a person, or drag it. Pick two people to swap all they hold.";
    return h("span.muted", {}, hint);
  }
  const { shift, holder } = picked;
  const question = shift
    ? [
        h("b", {}, shiftName(shift, roster)),
        holder ? `: who takes it from ${holder.name}?` : ": who works it?",
      ]
    : ["Who swaps all shifts with ", h("b", {}, holder.name), "?"];
  return [
    h("span", {}, question),
    shift && holder && button("remove", "Remove", () => moves.remove(picked)),
    button("cancel", "Cancel", putDown, { class: "quiet" }),
  ];
}
