// `task_rota` as a person-by-day grid of prices. Lines are drafted here, and written one by one.

import { button, h, loadStyles, marked, mistakeNotes, redraw } from "../../shell/dom.js";
import { count } from "../../shell/format.js";
import { WEEK } from "./calendar.js";

await loadStyles(new URL("rota.css", import.meta.url));

const OFF = ".";
const WEEKDAYS = "MTWTFSS";
const HUES = { E: 85, D: 150, L: 25, N: 275 };

export function mountRota(root, { act }) {
  let seen, lastStep;
  // By person, a line that has not been written yet.
  const drafts = new Map();

  const writtenLine = ({ id }) => seen.patterns[id] ?? OFF.repeat(seen.rota.days);
  const lineOf = (person) => drafts.get(person.id) ?? writtenLine(person);

  function toggle(person, day, kind) {
    const days = [...lineOf(person)];
    days[day] = days[day] === kind ? OFF : kind;
    drafts.set(person.id, days.join(""));
    if (lineOf(person) === writtenLine(person)) drafts.delete(person.id);
    draw();
  }

  async function write(ids) {
    for (const id of ids) {
      if (seen.done || !drafts.has(id)) break;
      await act({ action_type: "set_row", employee_id: id, pattern: drafts.get(id) });
    }
  }

  function draw() {
    const { rota, conflicts, done, grade } = seen;
    const scene = { rota, conflicts, done, grade, drafts, lineOf, toggle, write };
    const cost = sum(rota.people.map((person) => costOf(person, lineOf(person))));
    const ids = rota.people.map((person) => person.id);
    const writeAll = () => write([...drafts.keys()]);
    redraw(
      root,
      h(
        "div.row",
        {},
        h(
          "ul.tags.figures",
          {},
          h("li.tag", {}, `cost ${cost}`),
          Object.entries(rota.shift_hours).map(([kind, hours]) =>
            h("li.tag.kind", { style: { "--hue": HUES[kind] } }, `${kind} ${hours} h`),
          ),
        ),
        h("span.spacer"),
        button("write", `Write all drafts (${drafts.size})`, writeAll, {
          disabled: done || !drafts.size,
        }),
        button("submit", "Give up", () => act({ action_type: "submit" }), { disabled: done }),
      ),
      h(
        "p.hint.muted",
        {},
        "Pick prices to draft a line, then write it. The first legal rota ends the episode.",
      ),
      h("div.rota.scrolls", { "data-key": "rota" }, table(scene)),
      mistakeNotes(grade, ...ids),
      conflicts.length > 0 &&
        h(
          "section.conflicts",
          { "aria-label": "Conflicts" },
          h("h3", {}, "Conflicts"),
          h(
            "ul",
            {},
            conflicts.map(({ description }) => h("li", {}, description)),
          ),
        ),
    );
  }

  return (observation, steps) => {
    if (steps.at(-1) === lastStep) return;
    [seen, lastStep] = [observation, steps.at(-1)];
    if (seen.done) drafts.clear();
    else if (!seen.error) drafts.delete(lastStep.action?.employee_id);
    draw();
  };
}

const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
const costOf = ({ prices }, line) => sum([...line].map((kind, day) => prices[kind]?.[day] ?? 0));
const column = (day) => [day % WEEK === 0 && "monday", day % WEEK >= 5 && "weekend"];

function table(scene) {
  const { rota, grade, lineOf } = scene;
  const days = Array.from({ length: rota.days }, (_, day) => day);
  const lines = rota.people.map(lineOf);
  const heading = (day) =>
    h("th", { scope: "col", class: column(day) }, WEEKDAYS[day % WEEK], h("br"), day + 1);
  const coverRow = ([kind, needed]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, `${kind}: has / needs`),
      days.map((day) => {
        const has = lines.filter((line) => line[day] === kind).length;
        const state = ["short", "met", "crowded"][Math.sign(has - needed[day]) + 1];
        const cover = h("td.cover", { class: [...column(day), state] }, `${has}/${needed[day]}`);
        return marked(cover, grade, `${kind} on day ${day + 1}`);
      }),
    );
  return h(
    "table",
    { style: { "--days": rota.days } },
    h(
      "thead",
      {},
      h("tr", {}, h("th", { scope: "col" }, "Staff"), days.map(heading)),
      Object.entries(rota.cover).map(coverRow),
    ),
    h(
      "tbody",
      {},
      rota.people.map((person) =>
        h(
          "tr",
          {},
          marked(terms(scene, person), grade, person.id),
          days.map((day) => cell(scene, person, day)),
        ),
      ),
    ),
  );
}

function terms({ rota, conflicts, drafts, lineOf, write }, person) {
  const { id, min_hours: least, max_hours: most, max_nights, max_weekends } = person;
  const line = lineOf(person);
  const hours = sum([...line].map((kind) => rota.shift_hours[kind] ?? 0));
  const broken = conflicts.some(({ employee_id }) => employee_id === id);
  const caps = [
    max_nights != null && `${max_nights} N`,
    max_weekends != null && count(max_weekends, "weekend"),
  ].filter(Boolean);
  return h(
    "th",
    { scope: "row" },
    h(
      "span.name",
      {},
      h("b", {}, id),
      drafts.has(id)
        ? button(`write ${id}`, "Write", () => write([id]), { "aria-label": `Write ${id}` })
        : broken && h("span.flag.hard", {}, "broken"),
    ),
    h(
      "span.skills",
      {},
      `${hours} of ${least === most ? most : `${least}–${most}`} h, cost ${costOf(person, line)}`,
    ),
    caps.length > 0 && h("span.skills", {}, `max ${caps.join(", ")}`),
  );
}

function cell({ done, lineOf, toggle }, person, day) {
  const worked = lineOf(person)[day];
  const prices = new Map(
    Object.entries(person.prices)
      .map(([kind, byDay]) => [kind, byDay[day]])
      .filter(([, price]) => price != null),
  );
  const off = !prices.size;
  // An agent may write a shift that has no price.
  if (worked !== OFF && !prices.has(worked)) prices.set(worked, "!");
  const choice = ([kind, price]) =>
    button(`${person.id} ${day} ${kind}`, `${kind}${price}`, () => toggle(person, day, kind), {
      class: "price",
      style: { "--hue": HUES[kind] },
      disabled: done,
      "aria-pressed": kind === worked,
      "aria-label": `${person.id}, day ${day + 1}, ${kind}, price ${price}`,
    });
  return h("td", { class: [...column(day), off && "off"] }, [...prices].map(choice), off && "off");
}
