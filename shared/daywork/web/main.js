// Shows the page that the address names: the landing page, or one environment.

import { request, tasksOf } from "./api.js";
import { button, h, redraw } from "./dom.js";
import { heading } from "./format.js";
import { homePage } from "./home.js";
import { linkTo, readLink } from "./link.js";
import { notify } from "./notices.js";
import { ownDialog } from "./own-dialog.js";
import { placeOf } from "./own.js";
import { currentPlace, pushPlace } from "./place.js";
import { playPage } from "./play.js";
import { offerRuns, recordingAt, showRecording } from "./run-bar.js";
import { storedPage } from "./stored.js";

const main = document.querySelector("main");
let environments;
let visit = new AbortController();

async function show() {
  visit.abort();
  const { signal } = (visit = new AbortController());
  notify();
  const place = currentPlace();
  showRecording(recordingAt(place.recorded));
  let page;
  try {
    environments ??= offerFiles(await request("web/environments.json"));
    page = await build(readLink(location.hash), place, signal);
  } catch (error) {
    const retry = button("retry", "Try again", show);
    page = h("div.card.trouble", { role: "alert" }, h("p", {}, error.message), retry);
  }
  if (!signal.aborted) redraw(main, page);
}

function offerFiles(all) {
  const opener = document.getElementById("open-files");
  opener.disabled = false;
  opener.onclick = ownDialog(all, (opened, names) => {
    pushPlace(...placeOf(opened, names));
    show();
  });
  return all;
}

async function build(link, place, signal) {
  document.title = link.env ? `${heading(link.env)} · Daywork` : "Daywork";
  const tab = ({ name }) => {
    const current = name === link.env ? "page" : null;
    return h("a", { href: linkTo(name), "data-key": name, "aria-current": current }, heading(name));
  };
  redraw(document.getElementById("environments"), environments.map(tab));
  if (!link.env) return homePage(environments);
  const env = environments.find(({ name }) => name === link.env);
  const tasks = env ? await tasksOf(env) : [];
  const recording = recordingAt(place.recorded);
  const task = tasks.find(({ id }) => id === link.options.task_id);
  if (recording && recording.about.version !== task?.version) return storedPage(recording, task);
  if (!env) throw new Error(`This server has no environment named ${link.env}.`);
  if (link.own && !place.own) {
    throw new Error("This link holds none of the data. Choose “Open your files” to load it.");
  }
  return playPage(env, tasks, link, place, signal);
}

await offerRuns(({ env, options, moves }, recorded) => {
  pushPlace({ moves, recorded }, linkTo(env, options));
  show();
});
addEventListener("popstate", show);
show();
