// A level's offered tasks. A plan is ticked here, then sent in the order the tasks open.

import { button, h, redraw } from "../../shell/dom.js";
import { count } from "../../shell/format.js";

export function offers(root, play) {
  let observation, today, ticked, shown;
  const [head, foot] = [h("div"), h("div.row")];
  const list = h("ol.offers.scrolls", { tabindex: 0, "aria-label": "Offered tasks" });

  const inForce = () =>
    observation.day_context.pending_deadlines
      .filter(({ offer }) => observation.day_context.planned && offer.in_plan)
      .map((task) => task.task);

  const tasks = () =>
    observation.day_context.pending_deadlines
      .filter((task) => !task.missed || observation.done)
      .toSorted((a, b) => a.offer.opens_step - b.offer.opens_step);

  function row(offered) {
    const { task, offer, due_step: due, minutes_needed: minutes, completed } = offered;
    const mistakes = today.mistakes(offered);
    // The sentence on a day's points marks each task of the best plan, done or not.
    const faults = mistakes.filter((sentence) => !sentence.startsWith("Day "));
    const place = inForce().indexOf(task) + 1;
    const box = h("input", { type: "checkbox" });
    box.checked = ticked.has(task);
    box.addEventListener("change", () => {
      ticked[box.checked ? "add" : "delete"](task);
      drawPlan();
    });
    const terms = [
      `${today.time(offer.opens_step)}-${today.time(due)}`,
      !completed && `${minutes} min`,
      offer.load > 0 && `load ${offer.load} a min`,
      offer.energy > 0 && `energy ${offer.energy}`,
    ];
    return h(
      "li",
      { class: !completed && mistakes.length > 0 && "mistaken" },
      h(
        "label",
        {},
        !completed && !observation.done && box,
        h("b", {}, ` ${task} `),
        h("small.muted", {}, terms.filter(Boolean).join(" · ")),
        faults.map((sentence) => h("small.mistake", {}, sentence)),
      ),
      today.news(offered),
      place > 0 && h("span.tag.planned", {}, `plan ${place}`),
      mistakes.length > faults.length && h("span.tag.warn", {}, "best plan"),
      h("span.tag", { class: completed && "good" }, count(offer.points, "point")),
    );
  }

  function drawPlan() {
    const chosen = tasks().filter((task) => ticked.has(task.task) && !task.completed);
    const sum = (name) => chosen.reduce((total, task) => total + task.offer[name], 0);
    const plan = () => play("plan_day", { day_plan: chosen.map((task) => task.task) });
    const energy = sum("energy") > 0 ? `, energy ${sum("energy")}` : "";
    const planned = inForce();
    const drafted =
      chosen.length !== planned.length || chosen.some(({ task }) => !planned.includes(task));
    foot.hidden = observation.done;
    redraw(
      foot,
      button("plan", "Plan ticked tasks", plan, { class: drafted && "primary" }),
      h("small.muted", {}, `${count(sum("points"), "point")}${energy}`),
      drafted && h("small.draft.warn", {}, "Not in force until you plan it."),
    );
  }

  return (seen, itsDay) => {
    [observation, today] = [seen, itsDay];
    const { offers: terms, planned, day_number: day } = seen.day_context;
    if (planned || day !== shown) ticked = new Set(inForce());
    shown = day;
    const starts = Object.entries(terms.starts_left).map((entry) => entry.join(" "));
    const coming = terms.message_steps.filter((step) => step > seen.minute).map(today.time);
    const notes = [
      !planned && "With no plan, Focus takes whichever task is open.",
      terms.energy_left !== null && `Energy left: ${terms.energy_left}.`,
      starts.length > 0 && `Starts left: ${starts.join(", ")}.`,
      terms.switching && "Changing assignment adds load.",
      coming.length > 0 && `Messages come at ${coming.join(", ")}.`,
    ];
    if (!list.parentElement) root.append(h("h3", {}, "Tasks on offer"), head, list, foot);
    redraw(head, h("small.muted", {}, notes.filter(Boolean).join(" ")));
    redraw(list, tasks().map(row));
    drawPlan();
  };
}
