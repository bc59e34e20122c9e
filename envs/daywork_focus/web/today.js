// What both lists of tasks say of today's: times, news and, at the end, mistakes.

import { h, mistakesAbout } from "../../shell/dom.js";
import { timeOfDay } from "../../shell/format.js";

// A task's name can come back on another day, so a sentence is matched by the day that it names.
const DAY_NAMED = /(?<=^Day |due at \S+ on day )\d+/;

export function readToday({ clock, minute, grade, day_context: { day_number: today } }, steps) {
  const [hours, minutes] = clock.split(":").map(Number);
  const time = (step) => timeOfDay(60 * hours + minutes + step - minute);
  const { dues } = steps.find(({ kept }) => kept.day === today).kept;
  return {
    time,
    news({ task, due_step: due }) {
      if (dues.get(task) === due) return null;
      return h("span.tag.warn", {}, dues.has(task) ? `moved from ${time(dues.get(task))}` : "new");
    },
    mistakes: ({ task }) =>
      mistakesAbout(grade, task).filter((said) => +(said.match(DAY_NAMED) ?? today) === today),
  };
}
