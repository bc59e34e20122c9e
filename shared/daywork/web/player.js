// Carries out what the visitor asks for, one thing at a time, and plays moves on a timer.

import { request } from "./api.js";
import { Episode } from "./episode.js";
import { notify, showConnection } from "./notices.js";
import { Session } from "./session.js";

const PACE_MS = 550;
const SLOW_MS = 400;

export class Player {
  episode = null;
  // `{ pause }` while moves are being played on the timer.
  autoplay = null;
  #env;
  #remember;
  #onChange;
  #sessions;
  #queue = Promise.resolve();
  #unfinished = 0;
  #slow = false;
  #closed = false;

  constructor(env, remember, onChange) {
    this.#env = env;
    this.#remember = remember;
    this.#onChange = onChange;
    const open = (view) => new Session(env, view, () => this.#showConnection());
    this.#sessions = { full: open("full"), text: open("text") };
  }

  /** While it is, commands are dropped: they would all land at once when the server answered. */
  get stalled() {
    return this.#lost || this.#slow;
  }

  get #lost() {
    return this.#sessions.full.lost || this.#sessions.text.lost;
  }

  /** If the server turns the options down, the episode in play stays, and `reword` says why. */
  start(options, place = {}, reword = (message) => message) {
    return this.#command(async () => {
      try {
        this.episode = await Episode.start(this.#sessions, this.#remember, options, place);
      } catch (error) {
        throw new Error(reword(error.message));
      }
    });
  }

  /** Resolves to whether the action was carried out. */
  async act(action) {
    // It was chosen on a board that is about to change.
    if (this.#unfinished) return false;
    const answered = await this.#command(async () => {
      if (this.episode.observation.done) throw new Error("The episode is over. Undo, or restart.");
      await this.episode.play({ action, by: "you" });
      const { error } = this.episode.observation;
      if (error) notify(`Refused: ${error}`);
    });
    return answered && !this.episode.observation.error;
  }

  /** `where` takes the position and gives the next one. */
  seek(where) {
    return this.#command(() => this.episode.seek(where(this.episode.position)));
  }

  playOn() {
    return this.#autoplay(async (episode) => {
      await episode.seek(episode.position + 1);
      return episode.movesAhead > 0;
    });
  }

  /** `greedy` takes over where the episode stands, or from the start if it is over. */
  watchGreedy() {
    let ahead = [];
    return this.#autoplay(async (episode) => {
      if (episode.observation.done) await episode.seek(0);
      if (!ahead.length) {
        const { replay } = episode;
        ahead = (await request(`${this.#env}/greedy`, { ...episode.options, replay })).actions;
      }
      await episode.play({ action: ahead.shift(), by: "greedy" });
      return !episode.observation.done;
    });
  }

  pause() {
    this.autoplay = null;
    this.#onChange();
  }

  skipToEnd() {
    if (this.autoplay) this.autoplay.pause = 0;
  }

  close() {
    this.#closed = true;
    this.autoplay = null;
    Object.values(this.#sessions).forEach((session) => session.close());
    showConnection();
  }

  /** `advance` makes one move, and says whether there are more. */
  async #autoplay(advance) {
    if (this.stalled) return;
    notify();
    const mine = (this.autoplay = { pause: PACE_MS });
    while (this.autoplay === mine) {
      let more = false;
      await this.#enqueue(async () => {
        more = this.autoplay === mine && (await advance(this.episode));
      });
      if (more) await new Promise((wake) => setTimeout(wake, mine.pause));
      else if (this.autoplay === mine) this.pause();
    }
  }

  #showConnection() {
    if (!this.#closed) showConnection({ lost: this.#lost, slow: this.#slow });
  }

  #setSlow(slow) {
    this.#slow = slow;
    this.#showConnection();
  }

  async #command(work) {
    if (this.stalled) return false;
    this.autoplay = null;
    notify();
    return this.#enqueue(work);
  }

  #enqueue(work) {
    this.#unfinished++;
    const attempt = async () => {
      const timer = setTimeout(() => this.#setSlow(true), SLOW_MS);
      try {
        await work();
        return true;
      } catch (error) {
        notify(error.message);
        return false;
      } finally {
        clearTimeout(timer);
        this.#unfinished--;
        this.#setSlow(false);
        if (!this.#closed) this.#onChange();
      }
    };
    const result = this.#queue.then(attempt);
    this.#queue = result.catch(reportError);
    return result;
  }
}
