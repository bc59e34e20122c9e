// What each entry of the tab's history holds beside its address, so that Back loses nothing:
// `moves`, `position`, the `recorded` episode of a run, and what it `branched` from.

import { acrossReloads } from "./storage.js";

// What is on screen, which during autoplay is ahead of the history.
let latest = null;

// A reload that finds no server wipes the entry's state.
const left = acrossReloads("place", () => latest);
if (left?.hash === location.hash) history.replaceState(left.place, "");

export function currentPlace() {
  notePlace(history.state ?? {});
  return latest.place;
}

/** For changes that come too fast for the history, whose writes browsers ration. */
export function notePlace(place) {
  latest = { hash: location.hash, place };
}

export function replacePlace(place, link) {
  history.replaceState(place, "", link);
  notePlace(place);
}

export function pushPlace(place, link) {
  history.pushState(place, "", link);
  notePlace(place);
}
