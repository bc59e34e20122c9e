// Form fields for the properties of a JSON Schema. The server does all the checking.

import { field, h } from "./dom.js";
import { heading } from "./format.js";
import { parse, stringify } from "./json.js";

/**
 * `read()` gives the values that were filled in, and `ranges` what each number may be, in words.
 * `defaults` replace the schema's own.
 */
export function schemaFields(schema, values, defaults = {}) {
  const fields = Object.entries(schema.properties ?? {}).map(([name, property]) => {
    const required = schema.required?.includes(name) ?? false;
    const plain = { ...simplify(property, schema.$defs) };
    if (name in defaults) plain.default = defaults[name];
    const control = controlFor(plain, required);
    const given = values?.[name];
    if (given != null) control.value = typeof given === "string" ? given : stringify(given);
    const range = rangeOf(plain);
    const hint = [plain.description, range && heading(range)].filter(Boolean).join(". ");
    const element = h("div.entry", {}, field(heading(name), control), h("small.muted", {}, hint));
    control.setAttribute("aria-description", hint);
    return { name, required, control, element, range, isText: plain.type === "string" };
  });
  const read = () =>
    Object.fromEntries(
      fields
        .filter(({ control, required, isText }) => control.value || (required && isText))
        .map(({ name, control, isText }) => [name, isText ? control.value : asJson(control.value)]),
    );
  const ranges = new Map(fields.map(({ name, range }) => [name, range]));
  return { elements: fields.map(({ element }) => element), ranges, read };
}

function rangeOf({ type, format, minimum, maximum, exclusiveMinimum, exclusiveMaximum }) {
  if (format === "date") return "a date, as YYYY-MM-DD";
  const kind = { integer: "a whole number", number: "a number" }[type];
  if (!kind) return null;
  if (minimum != null && maximum != null) return `${kind} from ${minimum} to ${maximum}`;
  const limits = Object.entries({
    "at least": minimum,
    above: exclusiveMinimum,
    "at most": maximum,
    below: exclusiveMaximum,
  }).filter(([, limit]) => limit != null);
  return [kind, ...limits.map((limit) => limit.join(" "))].join(", ");
}

/** Looks through `$ref`, and through the `anyOf` that makes a field optional. */
function simplify(property, definitions) {
  const kinds = property.anyOf?.filter(({ type }) => type !== "null") ?? [property];
  if (kinds.length > 1) return property;
  const [kind] = kinds;
  return { ...definitions?.[kind.$ref?.split("/").at(-1)], ...kind, ...property };
}

function controlFor(property, required) {
  const usual = property.default == null ? "" : String(property.default);
  const choices = property.type === "boolean" ? [true, false] : property.enum;
  if (choices) {
    const unset = !required && h("option", { value: "" }, usual && `default (${usual})`);
    return h(
      "select",
      {},
      unset,
      choices.map((choice) => h("option", {}, String(choice))),
    );
  }
  const hint = { array: "a JSON list", object: "a JSON object" }[property.type];
  const example = hint && property.default != null ? stringify(property.default) : hint;
  return h("input", { placeholder: example ?? usual, autocomplete: "off" });
}

function asJson(text) {
  try {
    return parse(text);
  } catch {
    return text;
  }
}
