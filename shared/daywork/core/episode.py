"""The episode contract: step limits, refusals, rewards, replay and the two views."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

import orjson

from daywork.core.errors import ProtocolError, Refusal, validate
from daywork.core.explanation import explanation, shown
from daywork.core.game import NEWS, Move, Setup
from daywork.core.limits import MAX_TRANSCRIPT_LENGTH
from daywork.core.options import ResetOptions, pick_problem
from daywork.core.seeding import private_rng
from daywork.core.spec import EnvSpec
from daywork.core.task import rounded

if TYPE_CHECKING:
    from daywork.core.models import DayworkAction

REFUSAL_REWARD = -0.05
REFUSED = "Refused: "
ALREADY_OVER = "the episode is over; reset to play again"
NO_EPISODE = "no episode yet; reset first"


class Episode:
    """One game under the contract. It speaks JSON data, so the server need build no models."""

    def __init__(
        self,
        spec: EnvSpec,
        options: ResetOptions,
        turn: int = 0,
        task_prefix: str = "",
        before_replayed: Callable[[], None] = lambda: None,
    ) -> None:
        self.spec = spec
        self.task, self.seed = pick_problem(spec, options, turn)
        self.task_id = task_prefix + self.task.id
        self.episode_id = options.episode_id
        self.game = spec.new_game(self._setup(options))
        self.step_count = 0
        self.score = 0.0
        self.done = False
        self.reward: float | None = None
        self.error: str | None = None
        # Told each action that `step` has played, as it was given.
        self.on_step: Callable[[Any], None] | None = None
        self._action_model = spec.action_model
        self._text_view = options.view == "text"
        self._score_rewards = options.reward == "score"
        self._parts: dict[str, float] = {}
        self._final_grade: dict[str, Any] | None = None
        self._said = f"{self.game.rules()}\nStep limit: {self.game.max_steps}."
        if self._text_view:
            self._said += f"\n{self.game.board()}"
        if options.replay:
            self._replay(options.replay, before_replayed)

    def _setup(self, options: ResetOptions) -> Setup:
        config = self.task.settings(options.level, options.config)
        instance = None
        if options.instance is not None and self.spec.instance is not None:
            if options.config:
                raise ProtocolError(
                    "config: it shapes generated problems; leave it or instance out"
                )
            instance = validate(resolve_name(self.spec.instance), options.instance, "instance")
        level = options.level or self.task.default_level
        task_at_level = f"{self.task.id}@{level}" if level else self.task.id
        rng = private_rng(self.spec.name, task_at_level, options.split, self.seed)
        return Setup(self.task, options.split, self.seed, rng, config, instance)

    def step(self, action: Any) -> dict[str, Any]:
        """Play an action, given as a model or as JSON data, and return the observation."""
        parsed = validate(self._action_model, action, "action")
        if not self.done:
            self.play(parsed)
            if self.on_step:
                self.on_step(action)
            return self.observation()
        late = {"reward": 0.0, "reward_components": {}, "error": ALREADY_OVER}
        if self._text_view:
            late["text"] = f"{REFUSED}{ALREADY_OVER}"
        return self.observation() | late

    def play(self, action: "DayworkAction") -> None:
        """`step` for a running episode and a valid action, without building the observation."""
        game = self.game
        self.step_count += 1
        try:
            verb = getattr(action, action.verb_field)
            if (offered := self.task.verbs) and verb not in offered:
                raise Refusal(f"this task has no {verb}; use {', '.join(offered)}")
            for name in action.verbs[verb].required:
                if getattr(action, name) is None:
                    raise Refusal(f"{verb} needs {name}")
            move = game.apply(action)
            self.error = None
        except Refusal as refusal:
            self.error = str(refusal)
            said = f"{REFUSED}{refusal}\n{game.after_refusal()}".rstrip()
            move = Move(said, {"invalid_action": REFUSAL_REWARD})
        self._said = move.message
        if move.news:
            self._said += "".join(f"\n{NEWS}{line}" for line in move.news.splitlines())
        if move.shows_board and self._text_view:
            self._said += f"\n{game.board()}"
        self.done = game.finished or self.step_count >= game.max_steps
        if self.done:
            game.close()
        self._pay(move.parts)
        if self.done:
            grade = self._final_grade = self.grade()
            self._said += f"\nEpisode over. Score {shown(self.score, 2)}. {grade['summary']}"

    def _pay(self, parts: dict[str, float]) -> None:
        game = self.game
        before, self.score = self.score, rounded(game.score)
        if self._score_rewards:
            parts = {"score_change": self.score - before}
        elif game.pays_score:
            parts = {**(parts if self.error else {}), "score_change": self.score - before}
        elif self.done:
            parts = {**parts, "outcome": game.outcome()}
        self._parts = paid = {name: rounded(value) for name, value in parts.items() if value}
        self.reward = rounded(sum(paid.values()))
        # Only gains are cut: a cut penalty would let a cycle of moves earn.
        if self.reward > 1.0:
            paid["cap"] = rounded(1.0 - self.reward)
            self.reward = 1.0

    def _replay(self, actions: list[Any], before_each: Callable[[], None]) -> None:
        transcript, length = [self._said], 0
        for position, given in enumerate(actions):
            before_each()
            action = validate(self._action_model, given, f"replay.{position}")
            if self.done:
                continue
            self.play(action)
            if self._text_view:
                transcript.append(f"> {orjson.dumps(action.as_json()).decode()}\n{self._said}")
                length += len(transcript[-1])
                if length > MAX_TRANSCRIPT_LENGTH:
                    raise ProtocolError(
                        f"replay: the transcript is over {MAX_TRANSCRIPT_LENGTH} characters"
                    )
        if self._text_view:
            self._said = "\n".join(transcript)
        # Trainers add up rewards, and these were paid when the actions were first played.
        self.reward, self._parts = None, {}

    def abandon(self) -> float:
        """The score if play stops here, so that walking away dodges nothing judged at the end."""
        if not self.done:
            self.done = True
            self.game.close()
            self.score = rounded(self.game.score)
        return self.score

    def observation(self) -> dict[str, Any]:
        """It shares data with the live game: serialise or validate it before the next step."""
        text_view = self._text_view
        observation = {
            "task_id": self.task_id,
            "seed": self.seed,
            "step_count": self.step_count,
            "max_steps": self.game.max_steps,
            "reward": self.reward,
            "reward_components": self._parts,
            "score": self.score,
            "message": "" if text_view else self._said,
            "error": self.error,
            "done": self.done,
            "grade": self._final_grade,
            "text": self._said if text_view else "",
        }
        if not text_view:
            observation.update(self.game.fields())
        return observation

    def grade(self) -> dict[str, Any]:
        if self._final_grade:
            return self._final_grade
        verdict = self.game.verdict()
        return {
            "task_id": self.task_id,
            "score": self.score,
            "breakdown": {k: rounded(v) for k, v in verdict.breakdown.items()},
            "passed": verdict.passed,
            "truncated": self.done and (self.game.out_of_time or not self.game.finished),
            "summary": verdict.summary,
            **(explanation(self.game, self.task, self.score) if self.done else {}),
        }

    def state(self) -> dict[str, Any]:
        return {
            "episode_id": self.episode_id,
            "step_count": self.step_count,
            "observation": self.observation(),
        }
