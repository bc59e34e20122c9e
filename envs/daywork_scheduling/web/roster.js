// The observation, indexed for drawing.

import { timeOfDay } from "../../shell/format.js";
import { readCalendar } from "./calendar.js";

const HUES = [80, 215, 305, 150, 350, 250];
// The first comes with the rules, and the others as news. An extra shift is read up to its id.
const DISRUPTION = /Disruption \d+: (An extra shift .*?: \w+|[^.]*)/;

export function readRoster(observation, steps) {
  const { employees, assignments, conflicts, instance } = observation;
  const { metrics, disruptions_left, objective, done, grade } = observation;
  const byStart = withOwnTerms(observation).toSorted((a, b) => a.start_hour - b.start_hour);
  const inOrder = byStart.toSorted((a, b) => a.day - b.day);
  const shifts = new Map(inOrder.map((shift) => [shift.id, shift]));
  const staff = new Map(employees.map((employee) => [employee.id, employee]));
  const given = new Map(employees.map((employee, index) => [employee, instance?.staff[index]]));
  const unassigned = new Set(observation.unassigned_shifts);
  const held = Map.groupBy(
    assignments,
    (each) => `${each.employee_id} ${shifts.get(each.shift_id).day}`,
  );
  const holders = Map.groupBy(assignments, (each) => each.shift_id);
  const atFirst = Map.groupBy(steps[0].kept, (each) => each.shift_id);
  const firstHolders = (shift) =>
    (atFirst.get(shift.id) ?? []).map((each) => staff.get(each.employee_id));
  const broken = Map.groupBy(conflicts, (each) => `${each.employee_id} ${each.shift_id}`);
  const periods = [...new Set(byStart.map((shift) => shift.period))];
  // Some rosters have types of shift, and no times of day.
  const timed = !instance?.shift_types;
  const when = (shift) => (timed ? times(shift) : shift.period);
  const { days, weeks } = readCalendar(observation);
  const news = instance ? null : steps.findLast((step) => DISRUPTION.test(step.message));
  const disruption = news?.message.match(DISRUPTION)[0];
  const struck = disruption?.match(/\w+/g) ?? [];
  const inFocus = news === steps.at(-1) ? struck : [steps.at(-1).action?.shift_id];
  const inWords = (word) => {
    const shift = shifts.get(word);
    return shift ? `${days[shift.day].name} ${when(shift)}` : (staff.get(word)?.name ?? word);
  };
  return {
    employees,
    conflicts,
    metrics,
    disruptions_left,
    objective,
    done,
    grade,
    shifts,
    timed,
    days,
    weeks,
    when,
    disruption,
    // The shift that the last step was about.
    moved: inFocus.map((id) => shifts.get(id)).find(Boolean),
    open: inOrder.filter((shift) => unassigned.has(shift.id)),
    isNews: ({ id }) => struck.includes(id),
    // A caller's roster begins with its pins, and a generated one as it was published.
    isPinned: (shift, holder) => Boolean(instance) && firstHolders(shift).includes(holder),
    takenFrom: (shift, holder) => !instance && firstHolders(shift).find((was) => was !== holder),
    heldBy: (shift) => holders.get(shift.id)?.length ?? 0,
    termsOf: (employee) => given.get(employee) ?? {},
    inWords: (text) => text.replace(/\w+/g, inWords),
    priceOf: (employee, skill, day) => observation.prices?.[employee.id]?.[skill]?.[day],
    hueOf: (period) => HUES[periods.indexOf(period) % HUES.length],
    shiftsOf: (employee, day) =>
      (held.get(`${employee.id} ${day.index}`) ?? []).map((each) => shifts.get(each.shift_id)),
    conflictsAt: (employee, shift) =>
      broken.get(`${employee?.id ?? null} ${shift?.id ?? null}`) ?? [],
  };
}

/** Each shift with its `count` of people, and on a dated roster its name, clock times and break. */
function withOwnTerms({ shifts, instance }) {
  const cover = new Map(instance?.cover?.map(([day, type, people]) => [`${day} ${type}`, people]));
  return shifts.map((shift, index) => ({
    count: instance?.cover ? (cover.get(`${shift.day} ${shift.period}`) ?? 0) : 1,
    ...instance?.shifts?.[index],
    ...shift,
  }));
}

/** A break or a change of the clocks parts the paid hours from the times, so given times win. */
function times({ start, end, start_hour: from, duration_hours: length }) {
  const clock = (hour) => timeOfDay(Math.round(hour * 60));
  return span({ start: start ?? clock(from), end: end ?? clock(from + length) });
}

export const span = ({ start, end }) => `${start}–${end}`.replaceAll(":00", "");

export const rounded = (hours) => +hours.toFixed(2);
