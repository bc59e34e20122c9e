// The page of one environment: its view, and around it all that the environments share.

import { tasksOf } from "./api.js";
import { controls } from "./controls.js";
import { button, h, redraw } from "./dom.js";
import { heading } from "./format.js";
import { linkTo } from "./link.js";
import { newsCard } from "./news.js";
import { picker } from "./picker.js";
import { Player } from "./player.js";
import { checkRecording, closeRun } from "./run-bar.js";
import { gradeCard, scoreLine } from "./score.js";
import { stepLog, transcript } from "./steps.js";

export async function playPage(env, link, recording, signal) {
  const tasks = await tasksOf(env);
  const view = await import(env.has_view ? `../views/${env.name}/view.js` : "./plain-view.js");
  signal.throwIfAborted();
  const player = new Player(env.name, view.remember ?? (() => null), draw);
  signal.addEventListener("abort", () => player.close());

  const choice = picker(env, tasks, async (options) => {
    if (await player.start(options)) closeRun();
  });
  const transport = controls(player, env.has_greedy);
  const goal = h("div.goal", {}, "Starting…");
  const score = h("div.score");
  const grade = h("div.grade");
  const news = newsCard();
  const log = h("section.card.log", { "aria-label": "Steps" });
  const board = h("div.board");
  const text = h("div.transcript");
  const tabs = h("div.tabs", { role: "group", "aria-label": "View" });
  // Screen readers announce changes only inside an element that stays.
  const announcer = h("p.unseen", { role: "status" });
  let shown, task, drawBoard;

  function showText(wanted) {
    [board.hidden, text.hidden] = [wanted, !wanted];
    const tab = (label, isText) =>
      button(label, label, () => showText(isText), { "aria-pressed": wanted === isText });
    redraw(tabs, tab("Board", false), tab("What the model sees", true));
    if (shown) draw();
  }

  function begin(episode) {
    history[shown ? "pushState" : "replaceState"](null, "", linkTo(env.name, episode.options));
    shown = episode;
    task = tasks.find(({ id }) => id === episode.options.task_id);
    choice.show(episode.options);
    const rules = h("p.rules", {}, episode.steps[0].message);
    const aim = episode.options.instance ? "Your own problem." : task.description;
    redraw(goal, h("p", {}, aim), h("details", {}, h("summary", {}, "Rules"), rules));
    const root = h("div", { class: env.name });
    redraw(board, root);
    drawBoard = view.mount(root, {
      act: (action) => player.act(action),
      schema: task.action_schema,
    });
  }

  function draw() {
    const { episode } = player;
    if (!episode) return;
    if (episode !== shown) begin(episode);
    const { observation, steps } = episode;
    if (board.hidden) redraw(text, transcript(steps));
    else drawBoard(observation, steps);
    redraw(score, scoreLine(observation, steps, task));
    redraw(grade, gradeCard(observation.grade, view.scoring?.(task, observation)));
    news.draw(steps.at(-1));
    redraw(log, stepLog(steps));
    announcer.textContent = steps.length > 1 ? observation.message : "";
    transport.draw();
    if (episode.moves === recording?.moves) checkRecording(episode, task, recording);
    // The tab's own history keeps the moves, so that a reload or Back loses nothing.
    if (!player.autoplay)
      history.replaceState({ moves: episode.moves, position: episode.position }, "");
  }

  async function open() {
    const { moves = [], position = 0 } = recording ?? history.state ?? {};
    const options = { ...link.options };
    // Otherwise the task may follow from the seed, and differ from one visit to the next.
    if (!options.instance && options.index == null) options.task_id ??= env.default_task;
    if (!(await player.start(options, moves))) {
      redraw(goal, "This problem could not be started. Choose a task, and press Restart.");
      return;
    }
    if (position) await player.seek(() => position);
    if (link.watch) player.watchGreedy();
  }

  showText(false);
  open();
  return h(
    "div.play",
    {},
    h("h1.unseen", {}, heading(env.name)),
    choice.element,
    h("section.card.stage", {}, h("div.stage-head", {}, goal, tabs), board, text),
    h(
      "aside",
      {},
      h("section.card.standing", { "aria-label": "Score" }, score, transport.element, announcer),
      news.element,
      grade,
      log,
    ),
  );
}
