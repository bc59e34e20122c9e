// Dates as numbers of days. They are simulated, so the visitor's time zone plays no part.

const DAY_MS = 86_400_000;

export const NO_DEADLINE = "none";

export const dayOf = (date) => Date.parse(date) / DAY_MS;

export const dateOf = (day) => day * DAY_MS;

export const WEEK = 7;

export const HOURS_A_DAY = 8;

/** Only a caller's own list has a calendar, and so days off. */
export const isWorked = (day, calendar) =>
  !calendar || calendar.working_days.includes((new Date(dateOf(day)).getUTCDay() + 6) % WEEK);

const writer = (parts) => {
  const format = new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", day: "numeric", ...parts });
  return (date) => format.format(new Date(date));
};

export const shortDate = writer({ month: "short" });

const dateWithYear = writer({ month: "short", year: "numeric" });

export const dueDate = (date, today) =>
  (date.slice(0, 4) === today.slice(0, 4) ? shortDate : dateWithYear)(date);

export const longDate = writer({ weekday: "long", month: "long", year: "numeric" });
