// A problem, a line of actions and a position on that line. The server works out all the rest.

export class Episode {
  // The full view at `position`. Observations can be large, so no other is kept.
  observation;
  position = 0;
  // A short record of the reset, and of each action that has been reached.
  #steps = [];
  #sessions;
  #remember;

  /** A move is `{ action, by }`. `remember` picks what a view needs of past observations. */
  static async start(sessions, remember, options, { moves = [], position = 0 }) {
    const episode = new Episode();
    episode.#sessions = sessions;
    episode.#remember = remember;
    // The server draws a seed if none is given, and every later reset must name the same one.
    const { task_id, seed } = await sessions.full.observe(options, []);
    const { index, ...others } = options;
    episode.options = { ...others, task_id, seed };
    episode.moves = moves;
    await episode.seek(position);
    return episode;
  }

  /** The reset, then each step up to the position. */
  get steps() {
    return this.#steps.slice(0, this.position + 1);
  }

  get played() {
    return this.moves.slice(0, this.position);
  }

  /** For a reset at the position. The options' own `replay` lies before the first step. */
  get replay() {
    return [...(this.options.replay ?? []), ...this.played.map((move) => move.action)];
  }

  get movesAhead() {
    return this.moves.length - this.position;
  }

  /** Plays from the position. The moves that lay ahead are dropped, unless it fails. */
  async play(move) {
    await this.#reach([...this.played, move]);
    this.moves = this.moves.toSpliced(this.position - 1, Infinity, move);
    this.#steps.length = this.position + 1;
  }

  async seek(wanted) {
    const position = Math.max(0, Math.min(wanted, this.moves.length));
    for (let next = Math.min(position, this.#steps.length); next <= position; next++) {
      await this.#reach(this.moves.slice(0, next));
    }
  }

  async #reach(moves) {
    const actions = moves.map((move) => move.action);
    // Both must have answered before either is asked again, even if one fails.
    const asked = ["full", "text"].map((view) =>
      this.#sessions[view].observe(this.options, actions),
    );
    await Promise.allSettled(asked);
    const [observation, { text }] = await Promise.all(asked);
    const { reward, reward_components: parts, score, message, error } = observation;
    const kept = this.#remember(observation, moves.length);
    this.#steps[moves.length] = {
      ...moves.at(-1),
      reward,
      parts,
      score,
      message,
      error,
      text,
      kept,
    };
    this.position = moves.length;
    this.observation = observation;
  }
}
