// A row for each task, with its work and its deadline on a calendar.

import { button, h, marked, mistakeNotes } from "../../shell/dom.js";
import { count } from "../../shell/format.js";
import { HOURS_A_DAY, NO_DEADLINE, WEEK } from "./dates.js";
import { dateOf, dayOf, dueDate, isWorked, shortDate } from "./dates.js";

const TICKS = 4;
const SHORTEST_SPAN = 8;

export function timeline(rows, observation, steps, commands) {
  const { tasks, calendar, grade } = observation;
  const { now } = steps.at(-1).kept;
  const days = rows.flatMap(({ span, due }) => [...span, due ?? now]);
  const weeks = tasks.flatMap((task) => Object.keys(task.prices ?? {}));
  days.push(now, ...weeks.map((week) => dayOf(week) + WEEK - 1));
  const first = Math.floor(Math.min(steps[0].kept.now, ...days));
  const length = Math.ceil(Math.max(SHORTEST_SPAN, Math.max(...days) - first + 1) / TICKS) * TICKS;
  const at = (day) => (day - first) / length;
  const ticks = Array.from({ length: TICKS }, (_, index) => first + (index * length) / TICKS);
  const item = (row, index) =>
    h(
      "li",
      { class: row.waitsFor.length > 0 && "blocked", style: { "grid-row": index + 2 } },
      status(row, observation, commands),
      label(row, observation, commands),
      lane(row, at),
      mistakeNotes(grade, row.task.title),
    );
  const style = { "--today": at(now), "--week": WEEK / length, "--off": daysOff(first, calendar) };
  return [
    h(
      "div.timeline",
      { style },
      h(
        "div.axis",
        {},
        ticks.map((day) => h("span", {}, shortDate(dateOf(day)))),
      ),
      h(
        "ol",
        {},
        rows.map((row, index) => marked(item(row, index), grade, row.task.title)),
      ),
      dependencies(rows.map((row) => row.task)),
    ),
    key(observation),
  ];
}

/** One week's shading, from the first day drawn. */
function daysOff(first, calendar) {
  const stops = Array.from({ length: WEEK }, (_, day) => {
    const colour = isWorked(first + day, calendar) ? "transparent" : "var(--day-off)";
    return `${colour} 0 ${(100 * (day + 1)) / WEEK}%`;
  });
  return `linear-gradient(90deg, ${stops.join(", ")})`;
}

function status({ task, waitsFor, wasted, misread }, { done }, { complete }) {
  const tag = (tone, word, title) => h("span.tag", { class: tone, title }, word);
  if (!task.completed) {
    if (done) return tag(null, "open");
    return button(`do ${task.title}`, "Do", () => complete(task.title), {
      class: "do",
      title: waitsFor.length > 0 && "Doing it now breaks a prerequisite",
      "aria-label": `Complete ${task.title}`,
    });
  }
  if (wasted) return tag("bad", "wasted", "It was not yours to do");
  if (task.dependency_violation) return tag("bad", "early", "Done before a prerequisite");
  if (task.deadline_missed) return tag("bad", "late");
  return misread ? tag("warn", "done", "Done, but entered wrongly") : tag("good", "done");
}

const duration = (days) =>
  days > 0 && days < 1 ? `${+(days * HOURS_A_DAY).toFixed(2)} h` : count(+days.toFixed(2), "day");

const weeklyPrices = (prices, today) =>
  `weekly prices from ${dueDate(Object.keys(prices)[0], today)}: ${Object.values(prices).join(" ")}`;

function label({ task, waitsFor, inNews, wasted, misread }, observation, { edit }) {
  const { today, calendar, done } = observation;
  const due = calendar ? `due ${calendar.due_at} of` : "due";
  const met = task.depends_on.filter((title) => !waitsFor.includes(title));
  const facts = [
    task.project && `project ${task.project}`,
    task.duration_days != null && duration(task.duration_days),
    task.weight != null && !wasted && `weight ${task.weight}`,
    task.earliest_start && `from ${dueDate(task.earliest_start, today)}`,
    task.deadline === NO_DEADLINE ? "no deadline" : `${due} ${dueDate(task.deadline, today)}`,
    task.late_fee > 0 && `late fee ${task.late_fee}`,
    task.prices && weeklyPrices(task.prices, today),
    met.length > 0 && `after ${met.join(", ")}`,
  ].filter(Boolean);
  const content = [
    h("span", {}, h("span.title", {}, task.title), inNews && h("span.tag.warn", {}, "in the news")),
    h(
      "small.muted",
      {},
      h("span", { class: task.priority }, task.priority),
      ` · ${facts.join(" · ")}`,
    ),
    waitsFor.length > 0 && h("small.warn", {}, `Blocked by ${waitsFor.join(", ")}`),
    wasted && h("small.bad", {}, "It was not yours to do."),
    misread && h("small.bad", {}, `Entered wrongly: ${misread.replace("depends_on", "after")}.`),
  ];
  return edit && !task.completed && !done
    ? button(`edit ${task.title}`, content, () => edit(task.title), { class: "label" })
    : h("div.label", {}, content);
}

function lane({ task, span: [start, end], due, waitsFor }, at) {
  const drawn = task.completed || (end > start && !waitsFor.length);
  const stretch = (kind, from, to) =>
    h(`i.${kind}`, { style: { "--from": at(from), "--to": at(to) } });
  return h(
    "div.lane",
    { "aria-hidden": true },
    Object.entries(task.prices ?? {}).map(([week, price]) =>
      h(
        "i.price",
        { style: { "--from": at(dayOf(week)), "--to": at(dayOf(week) + WEEK), "--price": price } },
        h("span", {}, price),
      ),
    ),
    task.earliest_start && stretch("opens", dayOf(task.earliest_start), dayOf(task.earliest_start)),
    drawn && stretch(task.completed ? "worked" : "next", start, end),
    task.deadline_missed && due != null && due < end && stretch("overdue", due, end),
    due != null && stretch("due", due, due),
  );
}

/** An arrow from each prerequisite's row. The rows differ in height, so the grid places them. */
function dependencies(tasks) {
  const rowOf = new Map(tasks.map((task, row) => [task.title, row]));
  const arrow = (title, row) => {
    const source = rowOf.get(title);
    const [top, bottom] = [Math.min(source, row), Math.max(source, row)];
    return h("i.arrow", {
      class: [tasks[source].completed && "met", source > row && "up"],
      style: { "grid-row": `${top + 2} / ${bottom + 2}`, "--rows": bottom - top },
    });
  };
  return tasks.map((task, row) => task.depends_on.map((title) => arrow(title, row)));
}

function key({ tasks, calendar }) {
  const marks = {
    worked: "worked",
    next: "if done next",
    overdue: "days late",
    due: "deadline",
    today: "today",
    ...(tasks.some((task) => task.earliest_start) && { opens: "earliest start" }),
    ...(calendar?.working_days.length < WEEK && { off: "day off" }),
  };
  return h(
    "p.key.muted",
    { "aria-hidden": true },
    Object.entries(marks).map(([kind, meaning]) => h("span", {}, h(`i.${kind}`), meaning)),
    tasks.some((task) => task.prices) && h("span", {}, "0–9 price of ending in that week"),
    h("span", {}, "↳ must come after"),
  );
}
