// Today's tasks in the order they will be worked on. A new order is drafted below them.

import { button, h, redraw } from "../../shell/dom.js";

export function deadlines(root, play) {
  let observation, today, draft;

  function putFirst(task) {
    draft = [task, ...draft.filter((other) => other !== task)];
    draw();
  }

  function row(task) {
    const due = today.time(task.due_step);
    const mistakes = today.mistakes(task);
    const first = {
      class: "quiet",
      "aria-label": `Put ${task.task} first`,
      "aria-disabled": task === draft[0],
    };
    return h(
      "li",
      { class: mistakes.length > 0 && "mistaken" },
      h(
        "span",
        {},
        h("b", {}, task.task),
        h(
          "small.muted",
          {},
          task.completed ? ` by ${due}` : ` ${task.minutes_needed} min by ${due}`,
        ),
        mistakes.map((sentence) => h("small.mistake", {}, sentence)),
      ),
      today.news(task),
      task.missed && h("span.tag.bad", {}, "missed"),
      task.completed && h("span.tag.good", {}, "done"),
      draft.includes(task) && button(task.task, "↑ First", () => putFirst(task), first),
    );
  }

  function draw() {
    const planned = observation.day_context.pending_deadlines;
    const open = planned.filter(isOpen);
    const drafted = draft.some((task, place) => task !== open[place]);
    const names = draft.map((task) => task.task);
    const plan = () => play("plan_day", { day_plan: names });
    redraw(
      root,
      h("h3", {}, "Deadlines, in the order of work"),
      h("ol", {}, [...open, ...planned.filter((task) => !isOpen(task))].map(row)),
      drafted && h("p.draft.warn", {}, `Not in force until you plan it: ${names.join(", ")}`),
      draft.length > 0 && button("plan", "Plan this order", plan, { class: drafted && "primary" }),
    );
  }

  return (seen, itsDay) => {
    [observation, today] = [seen, itsDay];
    draft = seen.done ? [] : seen.day_context.pending_deadlines.filter(isOpen);
    draw();
  };
}

function isOpen(task) {
  return !task.completed && !task.missed;
}
