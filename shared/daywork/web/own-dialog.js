// Opens a visitor's own roster or task list. The server reads the files, and keeps nothing.

import { request } from "./api.js";
import { button, field, form, h, redraw } from "./dom.js";
import { heading } from "./format.js";

const MOST_FILES = 20;
// In base64, this stays under the server's limit on a request.
const MOST_BYTES = 3_000_000;
const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
const LABELS = {
  env: "Kind",
  date_order: "Date order",
  today: "Today",
  default_duration: "Default duration",
  start: "Pattern starts",
  weeks: "Weeks",
};
const OPTION = /--(env|date-order|today|default-duration|start|weeks)\b/g;
const labelOf = (option) => LABELS[option.replace("-", "_")];

/** The readers name the command line's options, which are fields here. */
export function inFormWords(message) {
  return message
    .replace("pass --date-order dmy or mdy", "choose a --date-order")
    .replace("--start YYYY-MM-DD --weeks N", "fill in --start and --weeks")
    .replace(/a folder with (\S+ and \w+\.csv)/, "$1 chosen together")
    .replace(/--env (\w+) reads/g, (_, name) => `${heading(name)} reads`)
    .replace(OPTION, (_, option) => `“${labelOf(option)}”`);
}

/** Returns a function that shows the dialog. `onOpen` gets the server's reply and the files' names. */
export function ownDialog(environments, onOpen) {
  const select = (choices) =>
    h(
      "select",
      {},
      h("option", { value: "" }, "tell from the files"),
      choices.map(([value, text]) => h("option", { value }, text)),
    );
  const day = () => h("input", { type: "date", min: "1900-01-01", max: "2999-12-31" });
  const kinds = environments.filter((env) => env.has_planner);
  const controls = {
    env: select(kinds.map(({ name }) => [name, heading(name)])),
    date_order: select([
      ["dmy", "day/month/year"],
      ["mdy", "month/day/year"],
    ]),
    today: day(),
    default_duration: h("input", { placeholder: "1 day, or such as 30min" }),
    start: day(),
    weeks: h("input", { type: "number", min: 1, placeholder: 1 }),
  };
  const files = h("input", { type: "file", multiple: true, required: true });
  const plan = h("input", { type: "file" });
  const worked = WEEKDAYS.map(() => h("input", { type: "checkbox", checked: true }));
  const todayHint = h("small.muted");
  const fault = h("div.fault", { role: "alert" });
  const submit = h("button.primary", {}, "Open");
  const entry = (name) => field(LABELS[name], controls[name]);
  const group = (title, ...parts) => h("fieldset", {}, h("legend", {}, title), parts);
  // A browser cannot read a file again once it has been mended, until it is chosen again.
  for (const input of [files, plan]) input.onclick = () => (input.value = "");

  function reading() {
    const filled = Object.entries(controls).filter(([, control]) => control.value);
    const days = worked.flatMap((box, index) => (box.checked ? [index] : []));
    if (!days.length) throw new Error("Tick at least one working day.");
    return {
      ...Object.fromEntries(filled.map(([name, control]) => [name, control.value])),
      ...(days.length < WEEKDAYS.length && { working_days: days }),
      local_date: localDate(),
      timezone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    };
  }

  async function open() {
    const chosen = [...files.files, ...plan.files];
    if (files.files.length > MOST_FILES) throw new Error(`Choose at most ${MOST_FILES} files.`);
    if (chosen.reduce((sum, file) => sum + file.size, 0) > MOST_BYTES) {
      throw new Error("The files are over 3 MB together. `daywork solve` takes larger ones.");
    }
    const sent = await Promise.all(chosen.map(encoded));
    const body = { plan: plan.files.length ? sent.pop() : null, files: sent, reading: reading() };
    const opened = await request("files", body);
    if (!dialog.open) return;
    dialog.close();
    onOpen(opened, chosen.map(({ name }) => name).join(", "));
  }

  async function attempt() {
    redraw(fault);
    [submit.disabled, submit.textContent] = [true, "Reading…"];
    await open().catch(({ message }) => {
      const [cause, ...notes] = inFormWords(message).split("\n");
      redraw(
        fault,
        h("p.bad", {}, cause),
        notes.map((note) => h("p.muted", {}, note)),
      );
      const [asked] = message.split("\n")[0].matchAll(OPTION);
      (controls[asked?.[1].replace("-", "_")] ?? files).focus();
      fault.scrollIntoView({ block: "nearest" });
    });
    [submit.disabled, submit.textContent] = [false, "Open"];
  }

  const dialog = h(
    "dialog.card.own-dialog",
    { "aria-label": "Open your files" },
    form(
      "form",
      attempt,
      h("h2", {}, "Open your roster or task list"),
      h(
        "p.muted",
        {},
        "Choose a workbook, all its CSV files at once, a Taskwarrior export, a benchmark file or ",
        "an instance as JSON. They are sent to this server, which reads them and keeps no copy.",
      ),
      field("Files", files),
      field("Plan, if any", plan),
      entry("env"),
      entry("date_order"),
      group(
        "For a task list",
        entry("today"),
        todayHint,
        entry("default_duration"),
        h(
          "div.row",
          { role: "group", "aria-label": "Working days" },
          h("span.muted", {}, "Working days"),
          worked.map((box, index) => h("label", {}, box, ` ${WEEKDAYS[index]}`)),
        ),
      ),
      group("For shifts given by weekday", entry("start"), entry("weeks")),
      fault,
      h(
        "div.row",
        {},
        submit,
        button("cancel", "Cancel", () => dialog.close()),
      ),
    ),
  );
  return () => {
    todayHint.textContent = `If empty, the file's own date, or else ${localDate()}.`;
    redraw(fault);
    dialog.onclose = () => dialog.open || dialog.remove();
    document.body.append(dialog);
    dialog.showModal();
  };
}

function localDate() {
  const now = new Date();
  return new Date(now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

function encoded(file) {
  const { name } = file;
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name, content: reader.result.split(",").at(-1) });
    reader.onerror = () => reject(new Error(`${name} has changed or moved. Choose it again.`));
    reader.readAsDataURL(file.slice(0, file.size, "application/octet-stream"));
  });
}
