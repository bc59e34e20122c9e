// A problem as an address: #env=…&task=…&seed=…, with any other reset options as JSON.

import { parse, stringify, wholeNumber } from "./json.js";

export function linkTo(env, { task_id: task, seed, split, level, ...others } = {}) {
  const options = Object.keys(others).length ? stringify(others) : null;
  const parts = Object.entries({ env, task, level, seed, split, options });
  return `#${new URLSearchParams(parts.filter(([, value]) => value != null))}`;
}

export function readLink(hash) {
  const parts = new URLSearchParams(hash.slice(1));
  const { env, task, level, seed, split, options = "{}" } = Object.fromEntries(parts);
  let others;
  try {
    others = parse(options);
  } catch {
    throw new Error("The options in this link are not JSON. It may have been cut short.");
  }
  return {
    env,
    options: {
      ...others,
      ...(level && { level: wholeNumber(level) }),
      task_id: task,
      seed: seed ? wholeNumber(seed) : undefined,
      split,
    },
    own: parts.has("own"),
    watch: parts.has("watch"),
  };
}
