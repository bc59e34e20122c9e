// The roster as a staff-by-day grid, with the open shifts beside it.

import {
  button,
  focusOn,
  h,
  keyed,
  loadStyles,
  mistakeNotes,
  mistakesAbout,
  redraw,
} from "../../shell/dom.js";
import { count, percent } from "../../shell/format.js";
import { grid } from "./grid.js";
import { conflictList, openShifts } from "./lists.js";
import { readRoster, rounded } from "./roster.js";
import { mountRota } from "./rota.js";
import { keyOf, shiftName } from "./shift.js";

await loadStyles(new URL("view.css", import.meta.url));

const NOTES = {
  instance:
    "The score is where the roster's cost falls among the reference costs. A shift that breaks " +
    "a hard rule counts as open, and cuts the score further.",
  priced:
    "The first roster with no fault ends the episode, so make your savings first. It scores 1 " +
    "at par, and less the more it costs. A roster with a fault scores under 0.2.",
  task_easy: "The score grows with each shift that is covered without a conflict.",
  task_medium:
    "The score is a weighted mean of cover, even hours, rules kept, demand and preferences, " +
    "cut for each shift left open and each hard conflict.",
  task_hard:
    "Cover, even hours, rules kept and demand must each reach 0.75. Until they do, the lowest " +
    "alone sets the score. After that it is their weighted mean with preferences.",
  task_disrupted:
    "The score grows with the damage repaired, and falls with each change beyond those needed.",
  task_rota:
    "A rota scores at most 0.1 until it is legal. Then its cost decides: 1 at par, which is " +
    "shown at the end, and about a half at 10% over.",
};

const HINTS = {
  playing: "Pick a shift and then a person, or drag it. Pick two people to swap all they hold.",
  over: "Any mistakes are outlined in red. Pick one to read why.",
};

export function scoring(task, { instance, prices = {} }) {
  if (instance) return { note: NOTES.instance };
  return { note: NOTES[Object.keys(prices).length ? "priced" : task.id] };
}

export const remember = ({ assignments }, position) => (position === 0 ? assignments : null);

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
    const days = roster.weeks[week];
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
        roster.weeks.length > 1 && weekPicker(roster, week, showWeek),
        button("submit", submit, () => act({ action_type: "submit" }), { disabled: roster.done }),
      ),
      roster.disruption && h("p.disruption", {}, roster.inWords(roster.disruption), "."),
      h("p.hint.muted", {}, roster.done ? HINTS.over : HINTS.playing),
      h("div.desk", {}, openShifts(scene), grid(scene)),
      // Under the grid, so that filling it moves nothing.
      h("div.hand.row", { class: picked && "holding" }, picked && hand(scene, putDown)),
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
    roster = readRoster(observation, steps);
    picked = null;
    if (roster.moved) week = roster.days[roster.moved.day].week;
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
    h("li.tag", {}, `${rounded(metrics.fairness_delta)} h between most and fewest`),
    objective != null && h("li.tag", {}, `cost ${objective}`),
  );
}

/** Each week says how many of its shifts need a look, since only one week is in sight. */
function weekPicker(roster, week, show) {
  const faulty = new Set([
    ...roster.open,
    ...roster.conflicts.map((each) => roster.shifts.get(each.shift_id)).filter(Boolean),
    ...[...roster.shifts.values()].filter(({ id }) => mistakesAbout(roster.grade, id).length),
  ]);
  const byWeek = Map.groupBy(faulty, (shift) => roster.days[shift.day].week);
  const weeks = roster.weeks.map((_, index) => {
    const value = `Week ${index + 1}`;
    const faults = byWeek.has(index) && ` · ${byWeek.get(index).length} to fix`;
    return h("option", { value, selected: index === week }, value, faults);
  });
  const onchange = ({ target }) => show(target.selectedIndex);
  return h("select", { "data-key": "week", "aria-label": "Week", onchange }, weeks);
}

function hand({ roster, picked, moves }, putDown) {
  const { shift, holder } = picked;
  if (roster.done) {
    const { id } = shift ?? holder;
    const name = h("b", {}, `${id}: ${shift ? shiftName(shift, roster) : holder.name}`);
    return [
      h("span", {}, name, mistakeNotes(roster.grade, id)),
      button("cancel", "Close", putDown, { class: "quiet" }),
    ];
  }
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
