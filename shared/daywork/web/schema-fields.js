// Form fields for the properties of a JSON Schema. The server does all the checking.

import { field, h } from "./dom.js";
import { heading } from "./format.js";
import { parse, stringify } from "./json.js";

/** `read()` gives the values that were filled in. `defaults` replace the schema's own. */
export function schemaFields(schema, values, defaults = {}) {
  const fields = Object.entries(schema.properties ?? {}).map(([name, property]) => {
    const required = schema.required?.includes(name) ?? false;
    const plain = { ...simplify(property, schema.$defs) };
    if (name in defaults) plain.default = defaults[name];
    const control = controlFor(plain, required);
    const given = values?.[name];
    if (given != null) control.value = typeof given === "string" ? given : stringify(given);
    if (plain.description) control.title = plain.description;
    return { name, required, control, isText: plain.type === "string" };
  });
  const read = () =>
    Object.fromEntries(
      fields
        .filter(({ control, required, isText }) => control.value || (required && isText))
        .map(({ name, control, isText }) => [name, isText ? control.value : asJson(control.value)]),
    );
  return { elements: fields.map(({ name, control }) => field(heading(name), control)), read };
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
