// The brief beside the list, which is drawn as a timeline.

import { button, h, loadStyles, mistakesAbout, redraw, rescueFocus } from "../../shell/dom.js";
import { count } from "../../shell/format.js";
import { HOURS_A_DAY, dayOf, longDate } from "./dates.js";
import { editor } from "./editor.js";
import { inbox } from "./inbox.js";
import { readRows } from "./rows.js";
import { timeline } from "./timeline.js";

await loadStyles(new URL("view.css", import.meta.url));

const DRILL_NOTE = "A drill in using the commands. Each part of the goal adds to the score.";
const PLAN_NOTE =
  "Each day late costs the task's weight, on top of any fee or price. A task left undone, or " +
  "done before a prerequisite, is charged as if it finished last and also scales the score " +
  "down. A finished plan scores 1 at the reference cost, and less the more it costs.";
const BRIEF_NOTE = " Work that is not yours, or is entered wrongly, scales it down too.";

export const scoring = (task, { inbox: messages }) => ({
  note: task.drill ? DRILL_NOTE : PLAN_NOTE + (messages.length ? BRIEF_NOTE : ""),
});

export function remember({ today, calendar, project, tasks, inbox: messages }) {
  return {
    now: dayOf(today) + (calendar?.day_used ?? 0),
    project,
    received: messages.length,
    listed: tasks.length,
    completed: tasks.filter((task) => task.completed).map((task) => task.title),
  };
}

/** The messages that came with the last task done. They stay new while the list is put right. */
function newMessages({ inbox: messages }, steps) {
  const done = steps.at(-1).kept.completed.length;
  const before = steps.findLast(({ kept }) => kept.completed.length < done) ?? steps[0];
  return messages.slice(before.kept.received);
}

function dateLine({ today, calendar }) {
  const hours = +(HOURS_A_DAY * (calendar?.day_used ?? 0)).toFixed(2);
  return [
    h("span.muted", {}, "Today is "),
    h("b", {}, longDate(today)),
    hours > 0 && h("span.muted", {}, `, ${hours} of ${HOURS_A_DAY} h gone`),
  ];
}

/** At the end: the cost that was scored, and the mistakes that have no row to be marked on. */
function result({ grade, tasks }) {
  if (!grade) return null;
  const { cost, reference_cost: reference } = grade.breakdown;
  const onRows = new Set(tasks.flatMap(({ title }) => mistakesAbout(grade, title)));
  const others = mistakesAbout(grade, ...Object.keys(grade.marks)).filter((s) => !onRows.has(s));
  const figure = (number) => h("b", {}, +number.toFixed(2));
  return [
    reference != null &&
      h(
        "p.cost",
        {},
        "Cost as scored ",
        figure(cost),
        ", against a reference of ",
        figure(reference),
      ),
    others.map((sentence) => h("small.mistake", {}, sentence)),
  ];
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
  root.append(mail, h("section.list", { "aria-label": "Tasks" }, head, entry.element, list));
  let messagesShown = 0;

  async function complete(title) {
    await act({ command: "complete", title });
    rescueFocus(list.querySelector("button.do"));
  }

  return (observation, steps) => {
    const { tasks, violations, done, inbox: messages } = observation;
    const news = newMessages(observation, steps);
    const rows = readRows(observation, steps, news);
    // A list that came filled in is only to be put in order.
    const editable = steps[0].kept.listed === 0;
    entry.element.hidden = !editable || done;
    entry.show(tasks);
    mail.hidden = !messages.length;
    redraw(mail, inbox(messages, news, tasks, entry.open));
    if (messagesShown && messages.length > messagesShown) {
      const box = mail.querySelector(".scrolls");
      box.scrollTop = box.children[messagesShown].offsetTop;
    }
    messagesShown = messages.length;
    redraw(
      head,
      h("p.spacer", {}, dateLine(observation)),
      observation.switch_days > 0 && h("p.muted", {}, projectNote(observation)),
      h(
        "div.row",
        {},
        button("list", "List", () => act({ command: "list" }), { disabled: done }),
        button("submit", "Submit and end", () => act({ command: "submit" }), { disabled: done }),
      ),
    );
    redraw(
      list,
      result(observation),
      tasks.length
        ? timeline(rows, observation, steps, { complete, edit: editable && entry.open })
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
