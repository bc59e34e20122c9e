// The brief beside the list, which is drawn as a timeline.

import { button, h, loadStyles, redraw, rescueFocus } from "../../shell/dom.js";
import { count } from "../../shell/format.js";
import { longDate } from "./dates.js";
import { editor } from "./editor.js";
import { inbox } from "./inbox.js";
import { timeline } from "./timeline.js";

await loadStyles(new URL("view.css", import.meta.url));

const DRILL_NOTE = "A drill in using the commands. Each part of the goal adds to the score.";
const PLAN_NOTE =
  "Each day late costs the task's weight, on top of any fee or price. A finished plan scores 1 " +
  "at the reference cost, and less the more it costs. Work left undone or entered wrongly scales that down.";

export const scoring = (task) => ({
  note: task.drill ? DRILL_NOTE : PLAN_NOTE,
  shares: { timeliness: "Timeliness", completeness: "Work done", capture: "Entered exactly" },
});

export function remember({ today, tasks }) {
  return {
    today,
    listed: tasks.length,
    completed: tasks.filter((task) => task.completed).map((task) => task.title),
  };
}

function projectNote({ project, switch_days }) {
  const rule = `Changing project loses ${count(switch_days, "day")}.`;
  return project ? `On project ${project}. ${rule}` : rule;
}

export function mount(root, { act }) {
  const entry = editor(act);
  const mail = h("section.inbox", { "aria-label": "Inbox" });
  const head = h("div.row");
  const list = h("div");
  root.append(mail, h("section.list", { "aria-label": "Tasks" }, entry.element, head, list));
  let messagesShown = 0;

  async function complete(title) {
    await act({ command: "complete", title });
    rescueFocus(list.querySelector("button.do"));
  }

  return (observation, steps) => {
    const { tasks, today, violations, inbox: messages } = observation;
    // A list that came filled in is only to be put in order.
    const editable = steps[0].kept.listed === 0;
    entry.element.hidden = !editable;
    entry.show(tasks);
    mail.hidden = !messages.length;
    redraw(mail, inbox(messages, tasks, entry.open));
    if (messagesShown && messages.length > messagesShown) {
      const box = mail.querySelector(".scrolls");
      box.scrollTop = box.children[messagesShown].offsetTop;
    }
    messagesShown = messages.length;
    redraw(
      head,
      h("p.spacer", {}, h("span.muted", {}, "Today is "), h("b", {}, longDate(today))),
      observation.switch_days > 0 && h("p.muted", {}, projectNote(observation)),
      button("list", "List", () => act({ command: "list" })),
      button("submit", "Submit", () => act({ command: "submit" })),
    );
    redraw(
      list,
      tasks.length
        ? timeline(observation, steps, { complete, edit: editable && entry.open })
        : h(
            "p.empty.muted",
            {},
            "The list is empty. Tasks that you add appear here, on a timeline.",
          ),
      h(
        "ul.tags",
        {},
        violations.map((violation) => h("li.tag.bad", {}, violation)),
      ),
    );
  };
}
