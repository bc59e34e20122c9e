// The page of one environment: its view, and around it all that the environments share.

import { controls } from "./controls.js";
import { h, redraw } from "./dom.js";
import { heading } from "./format.js";
import { newsCard } from "./news.js";
import { addressOf, ownBar, ownPart } from "./own.js";
import { picker } from "./picker.js";
import { notePlace, pushPlace, replacePlace } from "./place.js";
import { Player } from "./player.js";
import { recordingAt, showRecording } from "./run-bar.js";
import { gradeCard, scoreLine } from "./score.js";
import { stage } from "./stage.js";
import { stepLog } from "./steps.js";

export async function playPage(env, tasks, link, place, signal) {
  const view = await import(env.has_view ? `../views/${env.name}/view.js` : "./plain-view.js");
  signal.throwIfAborted();
  const player = new Player(env.name, view.remember ?? (() => null), draw);
  signal.addEventListener("abort", () => player.close());

  const choice = picker(env, tasks, (options) => {
    if (!player.stalled) player.start(options, {}, choice.reword);
    else if (shown) choice.show(shown.options);
  });
  const scene = stage(env, view, player);
  const transport = controls(player, env.has_greedy);
  const score = h("div.score");
  const grade = h("div.grade");
  const files = ownBar(env, player);
  const news = newsCard();
  const log = h("section.card.log", { "aria-label": "Steps" });
  // Screen readers announce changes only inside an element that stays.
  const announcer = h("p.unseen", { role: "status" });
  let shown, task;
  let { own } = place;

  function begin(episode) {
    const address = addressOf(env.name, episode.options);
    own = ownPart(episode.options, own);
    files.show(own);
    const isRestored = !shown && episode.moves === place.moves;
    place = isRestored ? place : { moves: episode.moves };
    (shown ? pushPlace : replacePlace)(place, address);
    shown = episode;
    task = tasks.find(({ id }) => id === episode.options.task_id);
    choice.show(episode.options);
    scene.begin(episode, task);
  }

  /** A move that leaves a recording, or that greedy makes over yours, starts a history entry. */
  function keepPlace({ moves, position }) {
    if (moves !== place.moves) {
      const overYours = place.moves.slice(position - 1).some((move) => move.by === "you");
      const leavesYours = overYours && moves.at(-1).by === "greedy";
      const branched = place.recorded ? "the recording" : leavesYours && "your play";
      if (branched) pushPlace((place = { branched }));
    }
    place = { ...place, moves, position, own };
    (player.autoplay ? notePlace : replacePlace)(place);
  }

  function draw() {
    const { episode } = player;
    if (!episode) return;
    if (episode !== shown) begin(episode);
    keepPlace(episode);
    const { observation, steps } = episode;
    const recording = recordingAt(place.recorded);
    scene.draw(recording);
    redraw(score, scoreLine(observation, steps, task));
    redraw(grade, gradeCard(observation.grade, view.scoring?.(task, observation)));
    news.draw(steps.at(-1));
    redraw(log, stepLog(steps));
    announcer.textContent = steps.length > 1 ? observation.message : "";
    transport.draw(place.branched);
    showRecording(recording, episode);
  }

  async function open() {
    const options = { ...link.options, ...own?.options };
    // Otherwise the task may follow from the seed, and differ from one visit to the next.
    if (!options.instance && options.index == null) options.task_id ??= env.default_task;
    if (!(await player.start(options, place, choice.reword))) {
      scene.say("This problem could not be started. Choose a task, and press Restart.");
    } else if (link.watch) player.watchGreedy();
  }

  open();
  return h(
    "div.play",
    {},
    h("h1.unseen", {}, heading(env.name)),
    choice.element,
    files.element,
    scene.element,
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
