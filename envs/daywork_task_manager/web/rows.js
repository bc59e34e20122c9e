// What is known of each task: those done, in the order they were done, then the open ones.

import { NO_DEADLINE, dayOf, isWorked } from "./dates.js";

// Durations come rounded to four places, and a minute is 0.002 of a day.
const ROUNDING = 0.001;

export function readRows({ tasks, calendar, inbox, switch_days: switchDays }, steps, news) {
  const byTitle = new Map(tasks.map((task) => [task.title, task]));
  // Drills look only at direct prerequisites.
  const drill = !inbox.length && !steps[0].kept.listed;
  const said = news.join("\n").toLowerCase();
  const row = (task, before, message = "") => ({
    task,
    span: workSpan(task, before, calendar, switchDays),
    due: task.deadline === NO_DEADLINE ? null : dayOf(task.deadline) + (calendar?.due_at === "end"),
    waitsFor: task.completed ? [] : waitsFor(task, byTitle, !drill),
    inNews: !task.completed && said.includes(task.title.toLowerCase()),
    // A brief gives no weight to an entry that turns out to be no work of the player's.
    wasted: inbox.length > 0 && task.weight === 0,
    misread: inbox.length > 0 && message.match(/ Entered wrongly: ([^.]+)\./)?.[1],
  });
  const done = new Map();
  steps.slice(1).forEach(({ kept, message }, index) => {
    if (kept.completed.length === done.size) return;
    const title = kept.completed.find((each) => !done.has(each));
    const task = byTitle.get(title);
    // A brief may not tell of the wait before a task, so count back where every day is worked.
    const before = calendar ? steps[index].kept : { now: kept.now - (task.duration_days ?? 0) };
    done.set(title, row(task, before, message));
  });
  // An open task is placed where it would fall if it were done next.
  const open = tasks.filter((task) => !task.completed).map((task) => row(task, steps.at(-1).kept));
  return [...done.values(), ...open];
}

/** When it begins and ends, if taken up `now`. Waiting and changing project come first. */
function workSpan(task, { now, project }, calendar, switchDays) {
  const free = now + (project && project !== task.project ? switchDays : 0);
  let start = task.earliest_start ? Math.max(free, dayOf(task.earliest_start)) : free;
  while (!isWorked(start, calendar)) start = Math.floor(start) + 1;
  let [end, left] = [start, task.duration_days ?? 0];
  while (left > ROUNDING) {
    const rest = Math.floor(end) + 1 - end;
    const worked = isWorked(end, calendar) ? Math.min(left, rest) : 0;
    left -= worked;
    end += left > ROUNDING ? rest : worked;
  }
  return [start, end];
}

/** The open tasks that must come first. One that was done too early does not clear its own. */
function waitsFor(task, byTitle, indirectly) {
  const needed = new Set(task.depends_on);
  for (const title of needed) {
    const { dependency_violation: early, depends_on: more } = byTitle.get(title);
    if (early && indirectly) more.forEach((each) => needed.add(each));
  }
  return [...needed].filter((title) => !byTitle.get(title).completed);
}
