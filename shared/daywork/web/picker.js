// Chooses the problem: task, level, seed, split and the task's settings. It also shares it.

import { button, field, form, h, redraw } from "./dom.js";
import { heading } from "./format.js";
import { wholeNumber } from "./json.js";
import { linkTo } from "./link.js";
import { schemaFields } from "./schema-fields.js";

const SPLITS = ["train", "validation", "test"];
const SEED_FAULT = "The seed must be a whole number from 0 to 2^63 − 1, or empty for any.";

/** `start` is called with reset options. */
export function picker(env, tasks, start) {
  const choices = (values) => values.map((value) => h("option", {}, value));
  const task = h("select", { onchange: () => restart({}) }, choices(tasks.map(({ id }) => id)));
  // A level is a preset of the settings, so choosing one drops those that were changed.
  const level = h("select", { onchange: () => restart({ ...others, ...chosenLevel() }) });
  const levelBox = h("div", { hidden: true }, field("Level", level));
  const split = h("select", { onchange: () => restart() }, choices(SPLITS));
  const seed = h("input.seed", { inputmode: "numeric", placeholder: "any", autocomplete: "off" });
  const settingsBox = h("div.settings");
  const settings = h("div.drawer", { hidden: true }, settingsBox, h("button", {}, "Apply"));
  const share = shareDrawer();
  let config = null;
  // Options that have no control here, such as a recorded episode's `instance`.
  let others = {};

  function restart(extra = { ...others, ...chosenLevel(), ...changedSettings() }) {
    const given = seed.value.trim();
    const chosen = { task_id: task.value, seed: given ? wholeNumber(given) : undefined };
    start({ ...extra, ...chosen, split: split.value });
  }

  function chosenLevel() {
    return level.value ? { level: Number(level.value) } : {};
  }

  function showLevel({ levels, default_level }, shown) {
    const usual = default_level ? `default (${default_level})` : "none";
    redraw(level, h("option", { value: "" }, usual), choices(levels.map(String)));
    level.value = shown ?? "";
    levelBox.hidden = !levels.length;
  }

  function changedSettings() {
    const values = config?.read() ?? {};
    return Object.keys(values).length ? { config: values } : {};
  }

  function drawNewSeed() {
    seed.value = "";
    restart();
  }

  function show(options) {
    const { level: shownLevel, replay, ...problem } = options;
    const { task_id, seed: shownSeed, split: shownSplit, config: values, ...rest } = problem;
    [task.value, seed.value, split.value, others] = [
      task_id,
      shownSeed,
      shownSplit ?? SPLITS[0],
      rest,
    ];
    const about = tasks.find(({ id }) => id === task_id);
    showLevel(about, shownLevel);
    levelBox.hidden ||= Boolean(rest.instance);
    const preset = about.level_configs[(shownLevel ?? about.default_level) - 1];
    config = schemaFields(about.config_schema, values, preset);
    redraw(settingsBox, config.elements.length ? config.elements : "This task has no settings.");
    share.refresh(rest.instance && linkTo(env.name, { ...options, replay: undefined }));
  }

  /** The server's refusal of some options, in the words of this form. */
  function reword(message) {
    const plain = (fault) => {
      if (fault.startsWith("seed: ")) return SEED_FAULT;
      const [, name, reason] = fault.match(/^config(?:\.(\w+))?: (.*)/s) ?? [];
      if (!reason) return fault;
      const range = reason.startsWith("Input should") && config?.ranges.get(name);
      if (range) return `${heading(name)} must be ${range}.`;
      return `${heading(name ?? "settings")}: ${reason.replace(/^Input should/, "it must")}.`;
    };
    return message.split(/; (?=config|seed)/).map(plain).join(" ");
  }

  const element = form(
    "form.picker",
    restart,
    h(
      "div.row",
      {},
      field("Task", task),
      levelBox,
      field("Split", split),
      field("Seed", seed),
      h("button", {}, "Restart"),
      button("new", "New seed", drawNewSeed),
      h("span.spacer"),
      toggle("Settings", settings),
      toggle("Share", share.element, share.select),
      h("a.button.quiet", { href: `${env.name}/docs` }, "Swagger"),
    ),
    settings,
    share.element,
  );
  return { element, show, reword };
}

function toggle(label, drawer, opened) {
  const flip = ({ target }) => {
    drawer.hidden = !drawer.hidden;
    target.ariaExpanded = !drawer.hidden;
    if (!drawer.hidden) opened?.();
  };
  return button(label, label, flip, { class: "quiet", "aria-expanded": false });
}

function shareDrawer() {
  const address = h("input.address", { readonly: true, "aria-label": "Link to this problem" });
  const copy = button("copy", "Copy link", async () => {
    address.select();
    // A frame, or a page on plain HTTP, may not be allowed the clipboard.
    try {
      await navigator.clipboard.writeText(address.value);
      copy.textContent = "Copied";
    } catch {
      copy.textContent = "Press Ctrl+C";
    }
  });
  const withData = h("input", { type: "checkbox", onchange: write });
  const consent = h("label.row", {}, withData, "Put my data in the link");
  let wholeLink;

  function write() {
    const hash = withData.checked ? wholeLink : location.hash;
    // Without the query, where a Space puts its own parameters, and at times a token.
    address.value = location.origin + location.pathname + hash;
    copy.textContent = "Copy link";
  }

  return {
    element: h("div.drawer", { hidden: true }, address, copy, consent),
    select: () => address.select(),
    /** `link` holds the visitor's own problem, if that is in play. */
    refresh(link) {
      [wholeLink, withData.checked, consent.hidden] = [link, false, !link];
      write();
    },
  };
}
