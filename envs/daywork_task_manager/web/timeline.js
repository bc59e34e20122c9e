// A row for each task: those done, in the order they were done, then the open ones.

import { button, h, svg } from "../../shell/dom.js";
import { count } from "../../shell/format.js";
import { NO_DEADLINE, dateOf, dayOf, dueDate, shortDate } from "./dates.js";

const TICKS = 4;
const WEEK = 7;
const SHORTEST_SPAN = 8;
// In the units of the drawing of dependencies, which is stretched over the rows.
const ROW = 44;
const GUTTER = 30;

export function timeline(observation, steps, commands) {
  const { tasks, today } = observation;
  const spans = workSpans(steps);
  const byTitle = new Map(tasks.map((task) => [task.title, task]));
  const rows = [
    ...[...spans.keys()].map((title) => byTitle.get(title)),
    ...tasks.filter((task) => !task.completed),
  ].map((task) => ({
    task,
    // An open task is drawn where it would fall if it were done next.
    span: spans.has(task.title) ? worked(task, spans.get(task.title)) : ifNext(task, observation),
    due: task.deadline === NO_DEADLINE ? null : dayOf(task.deadline),
  }));
  const now = dayOf(today);
  const days = rows.flatMap(({ span, due }) => [...span, due ?? now]);
  const weeks = tasks.flatMap((task) => Object.keys(task.prices ?? {}));
  days.push(...weeks.map((week) => dayOf(week) + WEEK - 1));
  const first = Math.min(dayOf(steps[0].kept.today), ...days);
  const length = Math.ceil(Math.max(SHORTEST_SPAN, Math.max(...days) - first + 1) / TICKS) * TICKS;
  const at = (day) => (day - first) / length;
  const ticks = Array.from({ length: TICKS }, (_, index) => first + (index * length) / TICKS);
  return [
    h(
      "div.timeline",
      { style: { "--today": at(now) } },
      h(
        "div.axis",
        {},
        ticks.map((day) => h("span", {}, shortDate(dateOf(day)))),
      ),
      h(
        "ol",
        {},
        rows.map((row) =>
          h("li", {}, status(row.task, commands), label(row.task, today, commands), lane(row, at)),
        ),
      ),
      dependencies(rows.map((row) => row.task)),
    ),
    key(tasks),
  ];
}

/** Days spent waiting or changing project come before the work. */
const worked = (task, [from, to]) => [to - (task.duration_days ?? to - from), to];

function ifNext(task, { today, project, switch_days }) {
  const free = dayOf(today) + (project && project !== task.project ? switch_days : 0);
  const start = Math.max(free, dayOf(task.earliest_start ?? today));
  return [start, start + (task.duration_days ?? 0)];
}

/** For each completed task, the days on which it was begun and finished. */
function workSpans(steps) {
  const spans = new Map();
  steps.slice(1).forEach(({ kept }, index) => {
    if (kept.completed.length === spans.size) return;
    const title = kept.completed.find((each) => !spans.has(each));
    spans.set(title, [dayOf(steps[index].kept.today), dayOf(kept.today)]);
  });
  return spans;
}

function status(task, { complete }) {
  if (!task.completed) {
    const attributes = { class: "do", "aria-label": `Complete ${task.title}` };
    return button(`do ${task.title}`, "Do", () => complete(task.title), attributes);
  }
  if (task.dependency_violation)
    return h("span.tag.bad", { title: "Done before a prerequisite" }, "early");
  return task.deadline_missed ? h("span.tag.bad", {}, "late") : h("span.tag.good", {}, "done");
}

function label(task, today, { edit }) {
  const facts = [
    task.project && `project ${task.project}`,
    task.duration_days != null && count(task.duration_days, "day"),
    task.weight != null && `weight ${task.weight}`,
    task.earliest_start && `from ${dueDate(task.earliest_start, today)}`,
    task.deadline === NO_DEADLINE ? "no deadline" : `due ${dueDate(task.deadline, today)}`,
    task.late_fee > 0 && `late fee ${task.late_fee}`,
    task.prices && `weekly prices ${Object.values(task.prices).join(" ")}`,
    task.depends_on.length > 0 && `after ${task.depends_on.join(", ")}`,
  ].filter(Boolean);
  const content = [
    h("span.title", {}, task.title),
    h(
      "small.muted",
      {},
      h("span", { class: task.priority }, task.priority),
      ` · ${facts.join(" · ")}`,
    ),
  ];
  const attributes = { class: "label", title: [task.title, ...facts].join("\n") };
  return edit && !task.completed
    ? button(`edit ${task.title}`, content, () => edit(task.title), attributes)
    : h("div", attributes, content);
}

function lane({ task, span: [start, end], due }, at) {
  const stretch = (kind, from, to) =>
    h(`i.${kind}`, { style: { "--from": at(from), "--to": at(to) } });
  return h(
    "div.lane",
    { "aria-hidden": true },
    Object.entries(task.prices ?? {}).map(([week, price]) =>
      h(
        "i.price",
        { style: { "--from": at(dayOf(week)), "--to": at(dayOf(week) + WEEK), "--price": price } },
        String(price),
      ),
    ),
    task.earliest_start && stretch("opens", dayOf(task.earliest_start), dayOf(task.earliest_start)),
    (task.completed || end > start) && stretch(task.completed ? "worked" : "next", start, end),
    task.deadline_missed && due != null && due < end && stretch("overdue", due, end),
    due != null && stretch("due", due, due),
  );
}

function dependencies(tasks) {
  const rowOf = new Map(tasks.map((task, row) => [task.title, row]));
  const middle = (row) => (row + 0.5) * ROW;
  const arrow = (title, row) => {
    const source = rowOf.get(title);
    const [from, to] = [middle(source) + 4, middle(row) - 4];
    const reach = Math.max(-6, GUTTER - 18 - 5 * Math.abs(row - source));
    const path = `M${GUTTER - 2} ${from}C${reach} ${from} ${reach} ${to} ${GUTTER - 2} ${to}m-5 -4l5 4l-5 4`;
    return svg("path", { d: path, class: tasks[source].completed && "met" });
  };
  return svg(
    "svg.dependencies",
    {
      viewBox: `0 0 ${GUTTER} ${ROW * tasks.length}`,
      preserveAspectRatio: "none",
      "aria-hidden": true,
    },
    tasks.map((task, row) => task.depends_on.map((title) => arrow(title, row))),
  );
}

function key(tasks) {
  const marks = {
    worked: "worked",
    next: "if done next",
    overdue: "days late",
    due: "deadline",
    today: "today",
    ...(tasks.some((task) => task.earliest_start) && { opens: "earliest start" }),
  };
  return h(
    "p.key.muted",
    { "aria-hidden": true },
    Object.entries(marks).map(([kind, meaning]) => h("span", {}, h(`i.${kind}`), meaning)),
    tasks.some((task) => task.prices) && h("span", {}, "0–9 price of ending in that week"),
    h("span", {}, "↳ must come after"),
  );
}
