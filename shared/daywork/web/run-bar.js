// Opens a run from the visitor's disk, and lists its episodes. The file is never uploaded.

import { button, field, h, redraw } from "./dom.js";
import { count, fixed } from "./format.js";
import { notify } from "./notices.js";
import { readRun } from "./run-file.js";
import { acrossReloads, dropRun, keepRun, keptRun } from "./storage.js";

const MOST_FAULTS_NAMED = 5;
// A lost episode has no score, and goes last either way.
const ORDERS = {
  "as in the file": () => 0,
  "lowest score first": (a, b) => (a.about.score ?? 2) - (b.about.score ?? 2),
  "highest score first": (a, b) => (b.about.score ?? -1) - (a.about.score ?? -1),
};

const bar = document.getElementById("run");
const remark = h("p.remark");
const tasks = h("select", { onchange: chooseFirst });
const order = h("select", { onchange: chooseFirst }, Object.keys(ORDERS).map(option));
const episodes = h("select", { onchange: () => choose(Number(episodes.value)) });
let run, show;

/** `onChoice` is called with an episode, and the key that `recordingAt` finds it by. */
export async function offerRuns(onChoice) {
  show = onChoice;
  const input = document.getElementById("run-file");
  document.getElementById("open-run").onclick = () => input.click();
  input.onchange = () => {
    const [file] = input.files;
    input.value = "";
    open(file).catch((error) => notify(`${file.name}: ${error.message}`));
  };
  const left = acrossReloads("run", () => run && [run.id, tasks.value, order.value]);
  run = left && (await keptRun(left[0]).catch(() => null));
  if (!run) return;
  drawBar();
  [, tasks.value, order.value] = left;
  listEpisodes();
}

export function recordingAt(key) {
  return key && key.run === run?.id ? run.recordings[key.index] : null;
}

/** Names the recording on screen, or none. With its replay, says where the two part ways. */
export function showRecording(recording, replay) {
  const { score, ending } = recording?.about ?? {};
  // An abandoned episode is recorded with what is judged at the end, which a replay never reaches.
  const comparable = replay && !replay.movesAhead && !ending && score != null;
  const differs = comparable && score !== replay.observation.score;
  if (recording && tasks.value && tasks.value !== taskOf(recording)) {
    tasks.value = "";
    listEpisodes();
  }
  episodes.value = recording?.index ?? "";
  redraw(
    remark,
    ending && `It ended early: ${ending}. `,
    differs && `The record says ${score}, but the replay scores ${replay.observation.score}.`,
  );
}

async function open(file) {
  const { recordings, faulty } = await readRun(file);
  if (!recordings.length) throw new Error("no episode found. Open the episodes.jsonl of a run.");
  const opened = { id: Date.now(), name: file.name, recordings, faulty };
  const failure = await keepRun(opened).catch((error) => error);
  run = opened;
  drawBar();
  chooseFirst();
  if (failure) notify("The browser would not store this run, so a reload will close it.");
}

function close() {
  dropRun(run.id).catch(reportError);
  run = null;
  bar.hidden = true;
}

function drawBar() {
  const { name, recordings, faulty } = run;
  const names = [...new Set(recordings.map(taskOf))].sort(
    new Intl.Collator("en", { numeric: true }).compare,
  );
  redraw(tasks, h("option", { value: "" }, "all tasks"), names.map(option));
  const skipped =
    `Skipped ${count(faulty.length, "line")} with no episode: ` +
    `${faulty.slice(0, MOST_FAULTS_NAMED).join(", ")}${faulty.length > MOST_FAULTS_NAMED ? "…" : ""}`;
  redraw(
    bar,
    h("b", {}, `${name}, ${count(recordings.length, "episode")}`),
    button("close", "Close run", close, { class: "quiet" }),
    field("Show", tasks),
    field("Order", order),
    field("Episode", episodes),
    faulty.length > 0 && h("p.remark", {}, skipped),
    remark,
  );
  bar.hidden = false;
}

function listEpisodes() {
  const listed = run.recordings
    .filter((recording) => !tasks.value || taskOf(recording) === tasks.value)
    .sort(ORDERS[order.value]);
  redraw(
    episodes,
    h("option", { value: "", hidden: true }, "none is on screen"),
    listed.map((recording) => h("option", { value: recording.index }, label(recording))),
  );
  return listed;
}

function chooseFirst() {
  choose(listEpisodes()[0].index);
}

function choose(index) {
  show(run.recordings[index], { run: run.id, index });
}

function option(text) {
  return h("option", {}, text);
}

function taskOf({ env, options: { task_id, level } }) {
  return `${env}/${task_id}${level ? ` level ${level}` : ""}`;
}

function label(recording) {
  const { by, rollout, score } = recording.about;
  const result = score == null ? "lost" : `score ${fixed(score)}`;
  const again = rollout ? ` rollout ${rollout}` : "";
  return `${result} · ${taskOf(recording)} · seed ${recording.options.seed}${again} · ${by}`;
}
