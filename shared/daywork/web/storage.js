// What outlives a reload. A browser may forbid storage or run out of it, and play goes on without.

import { parse, stringify } from "./json.js";

const MOST_RUNS_KEPT = 3;

/**
 * Returns what `current()` gave when this tab last left the page. It is stored only while the tab
 * is away, since a duplicated tab starts with a copy of the storage.
 */
export function acrossReloads(name, current) {
  const key = `${location.pathname} ${name}`;
  const take = () => {
    try {
      const stored = sessionStorage.getItem(key);
      sessionStorage.removeItem(key);
      return parse(stored);
    } catch {
      return null;
    }
  };
  addEventListener("pagehide", () => sessionStorage.setItem(key, stringify(current() ?? null)));
  addEventListener("pageshow", ({ persisted }) => persisted && take());
  return take();
}

/** `run.id` is a time. A tab cannot clear up as it closes, so each new run drops the oldest. */
export function keepRun(run) {
  return withRuns((runs) => {
    runs.put(run, run.id);
    runs.getAllKeys().onsuccess = ({ target }) =>
      target.result.slice(0, -MOST_RUNS_KEPT).forEach((id) => runs.delete(id));
  });
}

export const keptRun = (id) => withRuns((runs) => runs.get(id));

export const dropRun = (id) => withRuns((runs) => runs.delete(id));

async function withRuns(work) {
  const database = await new Promise((resolve, reject) => {
    const opening = indexedDB.open("daywork");
    opening.onupgradeneeded = () => opening.result.createObjectStore("runs");
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
  return new Promise((resolve, reject) => {
    const transaction = database.transaction("runs", "readwrite");
    const request = work(transaction.objectStore("runs"));
    transaction.oncomplete = () => resolve(request?.result);
    transaction.onabort = () => reject(transaction.error);
    database.close();
  });
}
