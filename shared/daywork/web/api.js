// The server's HTTP routes.

import { parse, stringify } from "./json.js";

export const SERVER = new URL("../..", import.meta.url);

export async function request(path, body) {
  return parse(await (await send(path, body)).text());
}

/** GET, or POST when there is a body. */
export async function send(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" } };
  const options = body ? { ...post, body: stringify(body) } : {};
  const reply = await fetch(new URL(path, SERVER), options).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  if (reply.ok) return reply;
  // A proxy's own error page is not JSON.
  const fault = await reply.json().catch(() => ({}));
  throw new Error(fault.detail ?? `The server answered ${reply.status}.`);
}

export async function tasksOf(env) {
  return (await request(`${env.name}/tasks`)).tasks;
}
