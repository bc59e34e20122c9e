// One shift, as a chip that can be picked or dragged, and the places that take it.

import { button, h, marked } from "../../shell/dom.js";
import { words } from "../../shell/format.js";
import { rounded } from "./roster.js";

let dragged = null;

export const keyOf = (shift, holder) => [holder?.id, shift?.id].filter(Boolean).join(" ");

export function shiftName(shift, roster) {
  const terms = [shift.name, shift.required_skill && words(shift.required_skill)].filter(Boolean);
  return [`${roster.days[shift.day].name} ${roster.when(shift)}`, ...terms].join(", ");
}

/** What sets this shift apart, each as its kind and its words. */
function remarks(roster, shift, holder) {
  const was = roster.takenFrom(shift, holder);
  const has = roster.heldBy(shift);
  return Object.entries({
    people: (shift.count !== 1 || has > 1) && `${has} of ${shift.count} people`,
    unpaid: shift.break_minutes > 0 && `${shift.break_minutes} min break`,
    pinned: roster.isPinned(shift, holder) && "pinned",
    changed: was && `was ${was.name}`,
    struck: roster.isNews(shift) && "disruption",
  }).filter(([, text]) => text);
}

export function chip({ roster, picked, moves }, shift, holder) {
  const conflicts = roster.conflictsAt(holder, shift);
  const name = `${shift.id}: ${shiftName(shift, roster)}`;
  const said = remarks(roster, shift, holder);
  const content = [
    h("span.when", {}, h("b", {}, roster.when(shift)), ` ${rounded(shift.duration_hours)}h`),
    shift.name && h("span.skill", {}, shift.name),
    roster.timed &&
      (shift.required_skill || !shift.name) &&
      h("span.skill", {}, words(shift.required_skill ?? shift.period)),
    said.map(([kind, text]) => h("span.remark", { class: kind }, text)),
    conflicts.map(flag),
  ];
  const reasons = [...said.map(([, text]) => text), ...conflicts.map((each) => each.description)];
  const choose = (event) => pick(event, moves, { shift, holder });
  const element = button(keyOf(shift, holder), content, choose, {
    class: ["chip", conflicts[0]?.severity, shift === roster.moved && "moved"],
    style: { "--hue": roster.hueOf(shift.period) },
    title: [name, `Demand ${shift.demand_level}`, ...reasons].join("\n"),
    "aria-label": [name, holder?.name, ...reasons].filter(Boolean).join("; "),
    "aria-pressed": picked?.shift === shift && picked.holder === holder,
    draggable: String(!roster.done),
    ondragstart(event) {
      dragged = { shift, holder };
      event.dataTransfer.setData("text/plain", shift.id);
    },
    ondragend: () => (dragged = null),
  });
  return marked(element, roster.grade, shift.id);
}

function pick({ currentTarget, detail }, moves, wanted) {
  const view = currentTarget.closest(".scheduling");
  moves.pick(wanted);
  const slot = view.querySelector(".slot");
  if (!slot) return;
  // A narrow grid scrolls sideways to the shift's day, but never from under the pointer.
  if (!wanted.holder)
    slot.closest(".scrolls").scrollLeft = slot.closest("td").offsetLeft - view.clientWidth / 2;
  const byKeyboard = detail === 0;
  if (byKeyboard) slot.focus();
}

export function flag({ severity, violation_type: kind, description }) {
  return h("span.flag", { class: severity, title: description }, words(kind));
}

/** The attributes of an element that takes a dragged shift, where `accepts` it. */
export function dropZone(accepts, take) {
  return {
    ondragover(event) {
      if (!dragged || !accepts(dragged)) return;
      event.preventDefault();
      event.currentTarget.classList.add("over");
    },
    ondragleave: ({ currentTarget }) => currentTarget.classList.remove("over"),
    ondrop(event) {
      event.preventDefault();
      event.currentTarget.classList.remove("over");
      take(dragged);
    },
  };
}
