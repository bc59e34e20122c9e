// The large card of the play page: the goal, and the board or a text in its place.

import { reply, turnsAt, wholeChat } from "./chat.js";
import { button, h, redraw } from "./dom.js";
import { words } from "./format.js";
import { stringify } from "./json.js";
import { watchRepeats } from "./repeats.js";
import { transcript } from "./steps.js";

const [BOARD, TEXT, CHAT] = ["Board", "What the model sees", "Whole chat"];

export function stage(env, view, player) {
  const goal = h("div.goal", {}, "Starting…");
  const tabs = h("div.tabs", { role: "group", "aria-label": "View" });
  const said = h("section.words.transcript", { "aria-label": "The model's words", hidden: true });
  const board = h("div.board");
  const text = h("div.transcript");
  const isRepeat = watchRepeats(board);
  let tab = BOARD;
  let drawBoard;

  function begin({ options, steps }, task) {
    const rules = h("p.rules", {}, steps[0].message);
    redraw(
      goal,
      h("p", {}, headline(task, options)),
      h("details", {}, h("summary", {}, "Rules"), rules),
    );
    const root = h("div", { class: env.name });
    redraw(board, root);
    drawBoard = view.mount(root, {
      act: async (action) => !isRepeat() && player.act(action),
      schema: task.action_schema,
    });
  }

  function draw(recording) {
    const { observation, steps, position } = player.episode;
    const names = recording?.chat ? [BOARD, TEXT, CHAT] : [BOARD, TEXT];
    if (!names.includes(tab)) tab = BOARD;
    const open = (name) => () => {
      tab = name;
      draw(recording);
    };
    redraw(
      tabs,
      names.map((name) => button(name, name, open(name), { "aria-pressed": name === tab })),
    );
    [board.hidden, text.hidden] = [tab !== BOARD, tab === BOARD];
    said.hidden = board.hidden || !recording?.chat || !recording.about.texts.length;
    if (!said.hidden) redraw(said, wordsAt(recording, position));
    if (tab === BOARD) drawBoard(observation, steps);
    else if (tab === TEXT) redraw(text, transcript(steps));
    else redraw(text, h("div.turns", {}, wholeChat(recording.chat)));
  }

  const head = h("div.stage-head", {}, goal, tabs);
  const element = h("section.card.stage", {}, head, said, board, text);
  return { element, begin, draw, say: (sentence) => redraw(goal, sentence) };
}

/** A task's description may give sizes, which hold only for its own settings. */
function headline(task, { instance, level, config }) {
  if (instance) return "Your own problem.";
  const changes = Object.entries(config ?? {}).map(
    ([name, value]) => `${words(name)} ${stringify(value)}`,
  );
  if (!changes.length) return `${level ? `Level ${level}. ` : ""}${task.description}`;
  return `${task.id}${level ? ` at level ${level}` : ""}, with ${changes.join(", ")}.`;
}

function wordsAt({ chat, about }, position) {
  const turns = turnsAt(chat.turns, position - about.firstMove);
  const hint = h("p.muted", {}, `Press Next to see what ${about.by} said with each move.`);
  const replies = turns.map((turn) => reply(turn, false));
  return h("div.scrolls", { tabindex: 0 }, h("div.turns", {}, turns.length ? replies : hint));
}
