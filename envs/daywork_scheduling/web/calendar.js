// A roster's days and weeks. Day 0 is a Monday, and only a caller's own roster has dates.

export const WEEK = 7;
const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

export function readCalendar({ employees: [{ availability }], shifts, instance }) {
  const firstShiftsDate = instance?.shifts?.[0].date;
  // The weeks are those over which hours are limited.
  const lead = (WEEK - WEEKDAYS.indexOf(instance?.rules?.week_starts ?? "Mon")) % WEEK;
  const days = availability.map((_, index) => {
    const day = { index, week: Math.floor((index + lead) / WEEK), weekday: WEEKDAYS[index % WEEK] };
    if (!firstShiftsDate)
      return { ...day, name: day.weekday + (availability.length > WEEK ? day.week + 1 : "") };
    const date = new Date(firstShiftsDate);
    date.setUTCDate(date.getUTCDate() + index - shifts[0].day);
    const short = { timeZone: "UTC", day: "numeric", month: "short" };
    const name = `${day.weekday} ${date.toLocaleDateString("en-GB", short)}`;
    return { ...day, name, date: date.toISOString().slice(0, 10) };
  });
  return { days, weeks: [...Map.groupBy(days, (day) => day.week).values()] };
}
