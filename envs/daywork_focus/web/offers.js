// A level's offered tasks. A plan is ticked here, then sent in the order the tasks open.

import { button, h, redraw } from "../../shell/dom.js";
import { count, timeOfDay } from "../../shell/format.js";

export function offers(root, play) {
  let observation, ticked, shown;
  const [head, foot] = [h("div"), h("div.row")];
  const list = h("ol.offers.scrolls", { tabindex: 0, "aria-label": "Offered tasks" });

  function time(step) {
    const [hour, minute] = observation.clock.split(":").map(Number);
    return timeOfDay(60 * hour + minute + step - observation.minute);
  }

  const tasks = () =>
    observation.day_context.pending_deadlines
      .filter((task) => !task.missed)
      .toSorted((a, b) => a.offer.opens_step - b.offer.opens_step);

  function row({ task, offer, due_step: due, minutes_needed: minutes, completed }) {
    const box = h("input", { type: "checkbox" });
    box.checked = ticked.has(task);
    box.addEventListener("change", () => {
      ticked[box.checked ? "add" : "delete"](task);
      drawPlan();
    });
    const terms = [
      `${time(offer.opens_step)}-${time(due)}`,
      !completed && `${minutes} min`,
      offer.load > 0 && `load ${offer.load} a min`,
      offer.energy > 0 && `energy ${offer.energy}`,
    ];
    return h(
      "li",
      {},
      h(
        "label",
        {},
        !completed && box,
        h("b", {}, ` ${task} `),
        h("small.muted", {}, terms.filter(Boolean).join(" · ")),
      ),
      h("span.tag", { class: completed && "good" }, count(offer.points, "point")),
    );
  }

  function drawPlan() {
    const chosen = tasks().filter((task) => ticked.has(task.task) && !task.completed);
    const sum = (name) => chosen.reduce((total, task) => total + task.offer[name], 0);
    const plan = () => play("plan_day", { day_plan: chosen.map((task) => task.task) });
    const energy = sum("energy") > 0 ? `, energy ${sum("energy")}` : "";
    redraw(
      foot,
      button("plan", "Plan ticked tasks", plan, { class: "primary" }),
      h("small.muted", {}, `${count(sum("points"), "point")}${energy}`),
    );
  }

  return (seen) => {
    observation = seen;
    const { offers: today, planned, day_number: day } = seen.day_context;
    const inPlan = tasks().filter((task) => planned && task.offer.in_plan);
    if (planned || day !== shown) ticked = new Set(inPlan.map((task) => task.task));
    shown = day;
    const starts = Object.entries(today.starts_left).map((entry) => entry.join(" "));
    const coming = today.message_steps.filter((step) => step > seen.minute).map(time);
    const notes = [
      today.energy_left !== null && `Energy left: ${today.energy_left}.`,
      starts.length > 0 && `Starts left: ${starts.join(", ")}.`,
      today.switching && "Changing assignment adds load.",
      coming.length > 0 && `Messages come at ${coming.join(", ")}.`,
    ];
    if (!list.parentElement) root.append(h("h3", {}, "Tasks on offer"), head, list, foot);
    redraw(head, h("small.muted", {}, notes.filter(Boolean).join(" ")));
    redraw(list, tasks().map(row));
    drawPlan();
  };
}
