// The student's desk: the timer, load and energy, deadlines, apps and incoming messages.

import { bar, button, field, h, loadStyles, redraw, rescueFocus, svg } from "../../shell/dom.js";
import { count, fixed } from "../../shell/format.js";
import { chart } from "./chart.js";
import { deadlines } from "./deadlines.js";
import { messages, policy, readMessages } from "./messages.js";
import { offers } from "./offers.js";
import { readToday } from "./today.js";

await loadStyles(new URL("view.css", import.meta.url));

const SESSIONS_NOTE =
  "Passing takes every session worked and every condition in the rules met. Work, deadlines " +
  "and load count for little until most messages are judged rightly.";
const OFFERS_NOTE =
  "The score stays low until your points are near the best plan's and most messages are " +
  "judged rightly.";

export const scoring = (_, { day_context: day }) => ({
  note: day.offers ? OFFERS_NOTE : SESSIONS_NOTE,
});

export function remember(observation) {
  const {
    day_number: day,
    energy_level: energy,
    session_minutes_left: workLeft,
    pending_deadlines: tasks,
  } = observation.day_context;
  const { minute, clock, cognitive_load: load, pending_event: event } = observation;
  return {
    minute,
    clock,
    day,
    load,
    energy,
    workLeft,
    event,
    dues: new Map(tasks.map((task) => [task.task, task.due_step])),
    feedback: observation.last_action_feedback,
  };
}

export function mount(root, { act, schema }) {
  const { maximum: longest } = schema.properties.minutes.anyOf[0];
  const lengths = Array.from({ length: longest }, (_, index) => h("option", {}, index + 1));
  const minutes = h("select", {}, lengths);
  minutes.value = 10;
  const reasoning = h("input", { placeholder: "Optional: why this action?", autocomplete: "off" });

  async function play(action_type, fields) {
    if (await act({ action_type, reasoning: reasoning.value, ...fields })) reasoning.value = "";
    rescueFocus(work);
  }

  const spend = (verb) => () => play(verb, { minutes: Number(minutes.value) });
  const work = button("focus", "Focus", spend("focus"), { class: "primary" });
  const [state, inbox, history, tasks, apps] = [
    "state",
    "messages",
    "history",
    "deadlines",
    "apps",
  ].map((name) => h(`section.${name}`));
  const snack = button("snack", "Snack", () => play("adjust_energy"));
  const feed = h("ol.scrolls", { tabindex: 0 });
  const actions = h(
    "section.actions",
    {},
    h(
      "div.row",
      {},
      work,
      button("break", "Take a break", spend("take_break")),
      field("Minutes", minutes),
      snack,
      h("span.spacer"),
      button("quit", "Give up", () => play("quit_session"), { class: "quiet" }),
    ),
    field("Reasoning", reasoning),
  );
  root.append(state, actions, inbox, history, tasks, apps);
  const [drawDeadlines, drawOffers] = [deadlines(tasks, play), offers(tasks, play)];
  // Contacts and rules can change overnight.
  let policyDay;

  return (observation, steps) => {
    const received = readMessages(steps, observation.grade);
    redraw(state, timer(observation, steps), readings(observation, steps.at(-1)));
    if (observation.day_context.day_number !== policyDay) {
      policyDay = observation.day_context.day_number;
      inbox.replaceChildren(h("h3", {}, "Messages"), policy(steps[0].message, observation), feed);
    }
    redraw(feed, messages(observation, received, play));
    feed.scrollTop = feed.querySelector(".mistaken")?.offsetTop ?? 0;
    redraw(history, chart(observation, steps, received));
    const offered = Boolean(observation.day_context.offers);
    snack.hidden = offered;
    actions.hidden = observation.done;
    (offered ? drawOffers : drawDeadlines)(observation, readToday(observation, steps));
    redraw(apps, appList(observation, play));
  };
}

function timer({ clock, current_phase: phase, day_context: day }, steps) {
  const morning = steps.find(({ kept }) => kept.day === day.day_number).kept;
  const worked = day.offers ? 0 : 1 - day.session_minutes_left / morning.workLeft;
  const ring = (kind, dashes) =>
    svg(`circle.${kind}`, { r: 45, pathLength: 1, "stroke-dasharray": dashes });
  return h(
    "div.timer",
    {},
    svg(
      "svg",
      { viewBox: "-50 -50 100 100", "aria-hidden": true },
      ring("track"),
      ring("worked", `${worked} 1`),
    ),
    h("b", {}, clock),
    h("small.muted", {}, phase),
  );
}

function readings(observation, { action }) {
  const {
    day_context: day,
    time_remaining_seconds: seconds,
    sessions_completed: sessions,
  } = observation;
  const gauge = (kind, label, value) =>
    h("p.gauge", { class: kind }, h("span", {}, label), bar(value), h("b", {}, fixed(value)));
  const headline = day.offers
    ? count(day.offers.points, "point")
    : `${day.session_minutes_left} min of focus to do today`;
  const done = day.offers ? "" : ` · ${count(sessions, "session")} done`;
  return h(
    "div.readings",
    {},
    h("p", {}, h("b", {}, headline)),
    h("p.muted", {}, `Day ${day.day_number}${done} · ${seconds / 60} min to the end`),
    gauge("load", "Load", observation.cognitive_load),
    gauge("energy", "Energy", day.energy_level),
    !day.offers && gauge("pressure", "Pressure", observation.deadline_pressure),
    h(
      "small.thought.muted",
      { title: action?.reasoning },
      action?.reasoning && `“${action.reasoning}”`,
    ),
  );
}

function appList({ active_distractions: open, blocked_apps: blocked }, play) {
  const choice = (label, verb, app, kind) =>
    button(`${label} ${app}`, label, () => play(verb, { app_name: app }), {
      class: kind,
      "aria-label": `${label} ${app}`,
    });
  const row = (app) =>
    h(
      "li",
      {},
      h("b", {}, app),
      choice("Check", "check_app", app, "quiet"),
      choice("Block", "block_app", app),
    );
  return [
    h("h3", {}, "Apps"),
    h(
      "ul",
      {},
      open.map(row),
      blocked.map((app) => h("li.muted", {}, h("s", {}, app), h("span.tag", {}, "blocked"))),
      open.length + blocked.length === 0 && h("li.muted", {}, "None open."),
    ),
  ];
}
