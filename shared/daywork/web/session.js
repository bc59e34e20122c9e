// One WebSocket session that reconnects by itself. It holds nothing that `replay` cannot restore.

import { SERVER } from "./api.js";
import { parse, stringify } from "./json.js";

const RETRY_MS = 1_000;
const PATIENCE_MS = 20_000;
const MESSAGE_TOO_BIG = 1009;

class Dropped extends Error {}

export class Session {
  lost = false;
  #url;
  #view;
  #onStatus;
  #socket;
  #open = Promise.withResolvers();
  #reply;
  #timer;
  // The options and actions that the server's episode stands at.
  #held = null;

  constructor(env, view, onStatus) {
    this.#url = new URL(`${env}/ws`, SERVER).href.replace(/^http/, "ws");
    this.#view = view;
    this.#onStatus = onStatus;
    this.#connect();
  }

  /** The observation after these actions, as the last one's step gave it. One call at a time. */
  async observe(options, actions) {
    for (;;) {
      await this.#open.promise;
      try {
        return await this.#reach(options, actions);
      } catch (error) {
        if (!(error instanceof Dropped)) throw error;
      }
    }
  }

  close() {
    clearTimeout(this.#timer);
    const socket = this.#socket;
    socket.onmessage = socket.onclose = null;
    // Closing a socket that is still connecting is logged as a failure.
    socket.onopen = () => socket.close();
    if (socket.readyState === WebSocket.OPEN) socket.close();
  }

  async #reach(options, actions) {
    const replay = actions.slice(0, -1);
    let observation;
    if (!actions.length || !this.#standsAt(options, replay)) {
      const whole = [...(options.replay ?? []), ...replay];
      observation = await this.#ask("reset", { ...options, view: this.#view, replay: whole });
      this.#held = { options, actions: replay };
    }
    if (actions.length) {
      observation = await this.#ask("step", actions.at(-1));
      this.#held = { options, actions };
    }
    return observation;
  }

  #standsAt(options, actions) {
    return (
      this.#held?.options === options &&
      this.#held.actions.length === actions.length &&
      this.#held.actions.every((action, index) => action === actions[index])
    );
  }

  async #ask(type, data) {
    this.#reply = Promise.withResolvers();
    this.#socket.send(stringify({ type, data }));
    // A network that has gone silent closes nothing.
    this.#timer = setTimeout(() => this.#drop(), PATIENCE_MS);
    const reply = await this.#reply.promise;
    clearTimeout(this.#timer);
    if (reply.type === "error") throw new Error(reply.data.message);
    return reply.data.observation;
  }

  #connect() {
    this.#socket = new WebSocket(this.#url);
    this.#socket.onmessage = (event) => this.#reply.resolve(parse(event.data));
    this.#socket.onclose = (event) => this.#drop(event.code);
    this.#socket.onopen = () => {
      this.lost = false;
      this.#open.resolve();
      this.#onStatus();
    };
  }

  #drop(code) {
    this.close();
    // Whoever waits for the old connection now waits for the next.
    const next = Promise.withResolvers();
    this.#open.resolve(next.promise);
    this.#open = next;
    this.#held = null;
    this.lost = true;
    this.#reply?.reject(
      code === MESSAGE_TOO_BIG ? new Error("That is too large for the server.") : new Dropped(),
    );
    this.#timer = setTimeout(() => this.#connect(), RETRY_MS);
    this.#onStatus();
  }
}
