// A model's side of a recorded episode: its words, reasoning and calls, and the answers it got.

import { h } from "./dom.js";

const TURNED_DOWN = /^(Error: |Not done: |That reply could not be used)/;

/**
 * One turn for each of the model's replies. It played the actions after number `from`, up to `to`.
 * These are found from `texts`, the answers to the actions, which format 1 does not have.
 */
export function turnsOf(messages, texts) {
  const turns = [];
  let played = 0;
  for (const message of messages) {
    const content = String(message.content ?? "");
    if (message.role === "assistant") {
      const calls = (message.tool_calls ?? []).map(
        (call) => `${call.function.name} ${call.function.arguments}`,
      );
      const reasoning = reasoningOf(message);
      turns.push({ words: content, reasoning, calls, answers: [], from: played, to: played });
    } else if (turns.length) {
      for (let at = 0; played < texts.length && content.startsWith(texts[played], at); ) {
        at += texts[played++].length + 1;
      }
      turns.at(-1).answers.push(content);
      turns.at(-1).to = played;
    }
  }
  return turns;
}

function reasoningOf({ reasoning_content, reasoning, reasoning_details }) {
  const parts = [reasoning_details ?? []].flat().map((part) => part?.text ?? part?.summary ?? "");
  const given = [reasoning_content, reasoning, parts.join("\n").trim()];
  return given.find((text) => text && typeof text === "string") ?? "";
}

/** The turn that played action `number`, after the unusable ones before it. */
export function turnsAt(turns, number) {
  const last = turns.at(-1).to;
  return turns.filter(({ from, to }) =>
    from < to ? from < number && number <= to : number === Math.min(from + 1, last),
  );
}

export function wholeChat({ opening, turns }) {
  return [opening.map((text) => h("pre.seen", {}, text)), turns.map((turn) => reply(turn, true))];
}

/** The answers to an unusable reply are always shown, since they say what was wrong. */
export function reply({ words, reasoning, calls, answers }, withAnswers) {
  const unusable = answers.length > 0 && answers.every((answer) => TURNED_DOWN.test(answer));
  return [
    h(
      "div.reply",
      { class: unusable && "unusable" },
      unusable && h("b.bad", {}, "Unusable reply"),
      reasoning !== "" && h("p.reasoning", {}, h("b", {}, "Reasoning: "), reasoning),
      words !== "" && h("p", {}, words),
      calls.map((call) => h("code", {}, call)),
      !words && !calls.length && h("p.muted", {}, "(no reply)"),
    ),
    (withAnswers || unusable) && answers.map((answer) => h("pre.seen", {}, answer)),
  ];
}
