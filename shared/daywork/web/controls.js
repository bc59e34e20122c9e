// Moves along the episode: back, forward, to any step, or on a timer.

import { button, field, h } from "./dom.js";

export function controls(player, hasGreedy) {
  const back = button("back", "Undo", () => player.seek((position) => position - 1));
  const forward = button("forward", "Redo", () => {
    if (player.autoplay) player.skipToEnd();
    else player.seek((position) => position + 1);
  });
  const run = button("run", "Watch greedy", toggle, { class: "primary" });
  const slider = h("input", { type: "range", min: 0, max: 0 });
  slider.onchange = () => {
    const wanted = slider.valueAsNumber;
    player.seek(() => wanted);
  };
  const players = h("span.muted");
  const goBack = ({ detail }) => detail < 2 && history.back();
  const leave = button("leave", "", goBack, { class: "quiet" });
  const isRecorded = () => player.episode.moves.at(-1)?.recorded;
  const playsOn = () => isRecorded() && player.episode.movesAhead > 0;

  function toggle() {
    if (player.autoplay) player.pause();
    else if (playsOn()) player.playOn();
    else player.watchGreedy();
  }

  /** `branched` names the play that the last entry of the history holds. */
  function draw(branched) {
    const { episode, autoplay } = player;
    back.textContent = isRecorded() ? "Back" : "Undo";
    forward.textContent = autoplay ? "Skip to end" : isRecorded() ? "Next" : "Redo";
    run.textContent = autoplay ? "Pause" : playsOn() ? "Play" : "Watch greedy";
    run.hidden = !hasGreedy && !autoplay && !playsOn();
    // A `disabled` button would drop the keyboard's focus.
    back.ariaDisabled = episode.position === 0;
    forward.ariaDisabled = !autoplay && episode.movesAhead === 0;
    slider.max = episode.moves.length;
    slider.value = episode.position;
    const names = [...new Set(episode.moves.map((move) => move.by))];
    players.textContent = `Played by ${names.join(" and ")}`;
    leave.textContent = `Back to ${branched}`;
    leave.hidden = !branched;
    credit.hidden = !branched && names.every((name) => name === "you");
    element.hidden = false;
  }

  const credit = h("p.credit", {}, players, leave);
  const element = h(
    "div.controls",
    { hidden: true },
    back,
    forward,
    run,
    field("Go to step", slider),
    credit,
  );
  return { element, draw };
}
