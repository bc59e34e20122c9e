// Opens a run from the visitor's disk, and lists its episodes. The file is never uploaded.

import { field, h, redraw } from "./dom.js";
import { count, fixed } from "./format.js";
import { notify } from "./notices.js";
import { readRun } from "./run-file.js";

const MOST_FAULTS_NAMED = 5;
const bar = document.getElementById("run");
const remark = h("p.remark");

/** `show` is called with the episode that is chosen. */
export function offerRuns(show) {
  const input = document.getElementById("run-file");
  document.getElementById("open-run").onclick = () => input.click();
  input.onchange = async () => {
    const [file] = input.files;
    input.value = "";
    try {
      list(file.name, await readRun(file), show);
    } catch (error) {
      notify(`${file.name}: ${error.message}`);
    }
  };
}

export function closeRun() {
  bar.hidden = true;
}

/** Says so where the replay and the record part ways. */
export function checkRecording(episode, task, { about }) {
  const { version, score, ending, release, explanation } = about;
  const changed = version !== task.version;
  // An abandoned episode is recorded with what is judged at the end, which a replay never reaches.
  const comparable = !episode.movesAhead && !ending && score != null;
  const differs = comparable && score !== episode.observation.score;
  redraw(
    remark,
    ending && `It ended early: ${ending}. `,
    changed && `It was played on version ${version}; this is ${task.version}. `,
    changed && `Daywork ${release} can replay it. `,
    changed && score != null && `Its stored score is ${score}. ${explanation} `,
    differs && `The record says ${score}, but the replay scores ${episode.observation.score}.`,
  );
}

function list(name, { recordings, faulty }, show) {
  if (!recordings.length) throw new Error("no episode found. Open the episodes.jsonl of a run.");
  const choose = (index) => {
    redraw(remark);
    show(recordings[index]);
  };
  const choices = h(
    "select",
    { onchange: () => choose(choices.selectedIndex) },
    recordings.map((recording) => h("option", {}, label(recording))),
  );
  const skipped =
    `Skipped ${count(faulty.length, "line")} with no episode: ` +
    `${faulty.slice(0, MOST_FAULTS_NAMED).join(", ")}${faulty.length > MOST_FAULTS_NAMED ? "…" : ""}`;
  redraw(
    bar,
    field(`${name}, ${count(recordings.length, "episode")}`, choices),
    faulty.length > 0 && h("p.remark", {}, skipped),
    remark,
  );
  bar.hidden = false;
  choose(0);
}

function label({ env, options, about: { by, rollout, score } }) {
  const result = score == null ? "lost" : `score ${fixed(score)}`;
  const again = rollout ? ` rollout ${rollout}` : "";
  return `${env}/${options.task_id} · seed ${options.seed}${again} · ${by} · ${result}`;
}
