// A row for each employee and a column for each day.

import { bar, button, h, marked } from "../../shell/dom.js";
import { words } from "../../shell/format.js";
import { WEEK } from "./calendar.js";
import { rounded, span } from "./roster.js";
import { chip, dropZone, flag } from "./shift.js";

export function grid(scene) {
  const titles = ["Staff", ...scene.days.map((day) => day.name), "Hours"];
  return h(
    "div.grid.scrolls",
    { "data-key": "grid", onkeydown: moveAmongSlots },
    h(
      "table",
      { style: { "--days": scene.days.length } },
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          titles.map((title) => h("th", { scope: "col" }, title)),
        ),
      ),
      h(
        "tbody",
        {},
        scene.roster.employees.map((employee) => row(scene, employee)),
      ),
    ),
  );
}

function row(scene, employee) {
  const { days, moves } = scene;
  return h(
    "tr",
    dropZone(
      ({ holder }) => holder !== employee,
      (dragged) => moves.give(dragged, employee),
    ),
    h("th", { scope: "row" }, person(scene, employee)),
    days.map((day) => cell(scene, employee, day)),
    workload(scene, employee),
  );
}

/** The hours of the week shown, since the limit is a week's. */
function workload({ roster, days }, employee) {
  const { assigned_hours: total, max_hours_per_week: weekly } = employee;
  const shifts = days.flatMap((day) => roster.shiftsOf(employee, day));
  const hours = rounded(shifts.reduce((sum, shift) => sum + shift.duration_hours, 0));
  const limited = weekly < 24 * WEEK;
  const { min_minutes: least = 0, max_minutes: most } = roster.termsOf(employee);
  const contract = most != null && `${rounded(least / 60)}–${rounded(most / 60)} allowed`;
  return h(
    "td.hours",
    { class: hours > rounded(weekly) && "bad", title: limited && `At most ${weekly} hours a week` },
    h("b", {}, hours),
    limited && [h("span.muted", {}, ` / ${rounded(weekly)}`), bar(hours / (weekly || 1))],
    roster.weeks.length > 1 && h("span.skills", {}, `${rounded(total)} in all`),
    contract && h("span.skills", {}, contract),
    roster.conflictsAt(employee, null).map(flag),
  );
}

function person({ roster, picked, moves }, employee) {
  const { name, id, skills, preferred_shift: period } = employee;
  const needed = picked?.shift?.required_skill?.split("+") ?? [];
  const skill = (each) => h(needed.includes(each) ? "mark" : "span", {}, words(each));
  const liking = { style: { "--hue": roster.hueOf(period) }, title: `Prefers the ${period}` };
  const content = [
    h("span.name", {}, h("b", {}, name), period && h("span.liking", liking, period)),
    h(
      "span.skills",
      {},
      h("code", {}, id),
      skills.map((each) => [" ", skill(each)]),
    ),
    roster.isNews(employee) && h("span.remark.struck", {}, "called in sick"),
  ];
  const choose = () =>
    picked && !roster.done ? moves.give(picked, employee) : moves.pick({ holder: employee });
  const chosen = picked?.holder === employee && !picked.shift;
  const element = button(id, content, choose, { class: "person", "aria-pressed": chosen });
  return marked(element, roster.grade, id);
}

function cell(scene, employee, day) {
  const { roster, picked, moves } = scene;
  const off = !employee.availability[day.index];
  const shifts = roster.shiftsOf(employee, day);
  // Everyone is offered. Whether the move breaks a rule is for the server to say.
  const offered = !roster.done && picked?.shift?.day === day.index && picked.holder !== employee;
  const hoursOff = (roster.termsOf(employee).unavailable_hours ?? []).filter((each) =>
    [day.date, day.weekday].includes(each.day),
  );
  const offer = {
    class: "slot",
    "aria-label": `Give it to ${employee.name}${off ? ", who is off" : ""}`,
  };
  return h(
    "td",
    { class: off && "off" },
    shifts.map((shift) => chip(scene, shift, employee)),
    off
      ? !shifts.length && "off"
      : hoursOff.map((each) => h("span.skills", {}, `off ${span(each)}`)),
    prices(scene, employee, day),
    offered && button(`slot ${employee.id}`, "+", () => moves.give(picked, employee), offer),
  );
}

/** The price of each of the person's skills on that day. */
function prices({ roster, picked }, employee, day) {
  const priced = employee.skills
    .map((skill) => ({ skill, price: roster.priceOf(employee, skill, day.index) }))
    .filter(({ price }) => price);
  const shift = picked?.shift?.day === day.index ? picked.shift : null;
  const entry = ({ skill, price }) =>
    h(skill === shift?.required_skill ? "mark" : "span", {}, `${words(skill)} ${price}`);
  return priced.length > 0 && h("div.prices.muted", { title: "Prices" }, priced.map(entry));
}

function moveAmongSlots(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const slots = [...event.currentTarget.querySelectorAll(".slot")];
  if (!step || !slots.includes(event.target)) return;
  event.preventDefault();
  slots.at((slots.indexOf(event.target) + step) % slots.length).focus();
}
