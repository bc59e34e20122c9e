// Numbers and names as people read them.

/** A score, rounded down, so that one under the pass mark never reads as the mark itself. */
export const fixed = (score) => (Math.floor(Math.round(score * 1e6) / 1e4) / 100).toFixed(2);

export const percent = (share) => `${Math.round(100 * share)}%`;

export const signed = new Intl.NumberFormat("en", {
  signDisplay: "exceptZero",
  maximumFractionDigits: 4,
}).format;

export const tone = (number) => (number > 0 ? "good" : number < 0 ? "bad" : null);

export const words = (name) => name.replaceAll("_", " ");

export const heading = (name) => words(name).replace(/^./, (first) => first.toUpperCase());

export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

export function timeOfDay(minutes) {
  const pad = (number) => String(Math.floor(number)).padStart(2, "0");
  return `${pad((minutes / 60) % 24)}:${pad(minutes % 60)}`;
}
