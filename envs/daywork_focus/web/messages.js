// Events as a feed of messages, newest first, each with what became of it.

import { button, h, mistakesAbout } from "../../shell/dom.js";

const DECISIONS = { respond_to_event: "Respond", defer_event: "Defer" };
// By the last word of the feedback. From level 4 there is none.
const MARKS = { "right.": "good", "wrong.": "bad" };

/** Every message so far, in order. One that is settled has an `outcome`, and at the end `reasons`. */
export function readMessages(steps, grade) {
  const received = [];
  let waiting = null;
  for (const { action, error, kept } of steps) {
    const expires = kept.event && kept.minute + kept.event.deadline_steps;
    if (waiting && !error && action.action_type in DECISIONS) {
      Object.assign(waiting, { outcome: kept.feedback, mark: MARKS[kept.feedback.split(" ")[1]] });
    }
    if (waiting && !waiting.outcome && expires !== waiting.expires) waiting.outcome = "Expired.";
    if (waiting?.outcome === "Expired.") waiting.mark = "bad";
    if (waiting?.outcome) waiting = null;
    if (kept.event && !waiting) received.push((waiting = { ...kept, expires }));
  }
  const byText = Map.groupBy(received, ({ event }) => event.description);
  for (const message of received) {
    const { description } = message.event;
    // Of messages with the same words, a sentence is about the one whose time it gives.
    const once = byText.get(description).length === 1;
    const isAbout = (said) => once || said.startsWith(`The message of ${message.clock}`);
    message.reasons = mistakesAbout(grade, description).filter(isAbout);
    if (message.reasons.length) message.mark = "bad";
  }
  return received;
}

/** Which messages need an answer: the one bulleted list in the rules that the server gave. */
export function policy(rules, { close_contacts: contacts, rule_today: rule }) {
  const kinds = rules.match(/(?<=^- ).*/gm) ?? [];
  return h(
    "details.policy",
    { open: true },
    h("summary", {}, "Respond only to"),
    h(
      "ul",
      {},
      kinds.map((kind) => h("li", {}, kind)),
    ),
    contacts.length > 0 && h("p", {}, `Close contacts: ${contacts.join(", ")}`),
    Boolean(rule) && h("p.warn", {}, `Today only: ${rule}`),
  );
}

export function messages({ pending_event: pending, done }, received, play) {
  const decide = [
    h(
      "div.row",
      {},
      Object.entries(DECISIONS).map(([verb, label]) => button(verb, label, () => play(verb))),
      h("small.warn", {}, `${pending?.deadline_steps} min to decide`),
    ),
    pending?.correct_action && h("small.muted", {}, `Hint: ${DECISIONS[pending.correct_action]}`),
  ];
  const bubble = ({ event, clock, day, outcome, mark, reasons }) =>
    h(
      "li",
      { class: [!outcome && !done && "waiting", reasons.length > 0 && "mistaken"] },
      h("small.muted", {}, `${event.type} · day ${day}, ${clock}`),
      h("p", {}, event.description),
      outcome || done ? h("span.tag", { class: mark }, outcome ?? "Undecided.") : decide,
      reasons.map((said) => h("small.mistake", {}, said.replace(`, “${event.description}”,`, ""))),
      mark === "bad" && !done && h("small.muted", {}, "The reason is shown at the end."),
    );
  return received.length ? received.toReversed().map(bubble) : h("li.muted", {}, "None yet.");
}
