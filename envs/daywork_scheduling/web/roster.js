// The observation, indexed for drawing.

import { timeOfDay } from "../../shell/format.js";

export const WEEK = 7;
const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
const HUES = [80, 215, 305, 150, 350, 250];

export function readRoster(observation, movedId) {
  const { employees, assignments, conflicts, metrics, disruptions_left, objective } = observation;
  const byStart = observation.shifts.toSorted((a, b) => a.start_hour - b.start_hour);
  const inOrder = byStart.toSorted((a, b) => a.day - b.day);
  const shifts = new Map(inOrder.map((shift) => [shift.id, shift]));
  const unassigned = new Set(observation.unassigned_shifts);
  const held = Map.groupBy(
    assignments,
    (each) => `${each.employee_id} ${shifts.get(each.shift_id).day}`,
  );
  const broken = Map.groupBy(conflicts, (each) => `${each.employee_id} ${each.shift_id}`);
  const periods = [...new Set(byStart.map((shift) => shift.period))];
  // Some rosters have types of shift, and no times of day.
  const timed = !observation.instance?.shift_types;
  return {
    employees,
    conflicts,
    metrics,
    disruptions_left,
    objective,
    shifts,
    timed,
    days: dayNames(observation).map((name, index) => ({ name, index })),
    moved: shifts.get(movedId),
    open: inOrder.filter((shift) => unassigned.has(shift.id)),
    priceOf: (employee, skill, day) => observation.prices?.[employee.id]?.[skill]?.[day],
    when: (shift) => (timed ? hours(shift) : shift.period),
    hueOf: (period) => HUES[periods.indexOf(period) % HUES.length],
    shiftsOf: (employee, day) =>
      (held.get(`${employee.id} ${day.index}`) ?? []).map((each) => shifts.get(each.shift_id)),
    conflictsAt: (employee, shift) =>
      broken.get(`${employee?.id ?? null} ${shift?.id ?? null}`) ?? [],
  };
}

/** Day 0 is a Monday. Only a caller's own roster has dates. */
function dayNames({ employees: [{ availability }], shifts, instance }) {
  const firstShiftsDate = instance?.shifts?.[0].date;
  return availability.map((_, day) => {
    const weekday = WEEKDAYS[day % WEEK];
    if (!firstShiftsDate)
      return weekday + (availability.length > WEEK ? Math.floor(day / WEEK) + 1 : "");
    const date = new Date(firstShiftsDate);
    date.setUTCDate(date.getUTCDate() + day - shifts[0].day);
    return `${weekday} ${date.toLocaleDateString("en-GB", { timeZone: "UTC", day: "numeric", month: "short" })}`;
  });
}

function hours({ start_hour: start, duration_hours: length }) {
  const clock = (hour) => timeOfDay(Math.round(hour * 60)).replace(":00", "");
  return `${clock(start)}–${clock(start + length)}`;
}
