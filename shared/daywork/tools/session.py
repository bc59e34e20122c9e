"""One episode played by tool calls. Every interface that offers tools goes through this."""

import time
from contextlib import ExitStack
from typing import Any, Self

from daywork.core.errors import ProtocolError, validate
from daywork.core.game import NEWS
from daywork.core.models import DayworkObservation
from daywork.core.registry import get_spec
from daywork.recording import Recording, open_env
from daywork.tools.prompt import SYSTEM_PROMPT
from daywork.tools.replies import call_in_text, json_instructions, parse_arguments
from daywork.tools.schemas import chat_tools, moves_of_call

MOST_UNUSABLE_IN_A_ROW = 3
OVER = "The episode is over."
_CUT_OFF = "it was cut off at the length limit"

Message = dict[str, Any]


def opening_messages(text: str) -> list[Message]:
    return [{"role": "system", "content": SYSTEM_PROMPT}, {"role": "user", "content": text}]


def has_news(text: str) -> bool:
    return f"\n{NEWS}" in text


class ToolSession:
    """Starts an episode of `env`, here or on the server at `url`. `options` are those of `reset`.

    Give it single calls with `call`, or a chat model's whole replies with `reply`.
    """

    def __init__(self, env: str, url: str | None = None, **options: Any) -> None:
        with ExitStack() as stack:
            opened = stack.enter_context(open_env(env, url))
            self._begin(Recording.start(opened, get_spec(env), options | {"view": "text"}))
            self._opened = stack.pop_all()

    @classmethod
    def of(cls, recording: Recording) -> Self:
        """A session on an episode that is already open. Closing it closes nothing."""
        session = cls.__new__(cls)
        session._begin(recording)
        return session

    def _begin(self, recording: Recording) -> None:
        self.recording = recording
        self.opening = recording.observation.text
        self.messages = opening_messages(self.opening)
        # What the last call was paid, and why it was turned down if it was.
        self.reward = 0.0
        self.error: str | None = None
        # CPU seconds after which one call starts no further move.
        self.time_limit_s = float("inf")
        # Why the moves queued behind the last one must wait, if they must.
        self._stopped_by: str | None = None
        self._action_model = recording.spec.action_model
        self._unusable_in_a_row = 0
        self._opened = ExitStack()

    @property
    def verbs(self) -> tuple[str, ...]:
        """`Task.verbs` of the task in play."""
        return self.recording.spec.task(self.observation.task_id).verbs

    @property
    def tools(self) -> list[dict[str, Any]]:
        """In the form of OpenAI's chat API."""
        return chat_tools(self._action_model, self.verbs)

    @property
    def observation(self) -> DayworkObservation:
        return self.recording.observation

    @property
    def done(self) -> bool:
        return self.recording.done

    @property
    def score(self) -> float:
        """The score if play stops now. It may know more than the player may: do not show it."""
        return self.recording.score()

    def record(self, agent: str = "tools") -> dict[str, Any]:
        """The episode so far, as a line of `episodes.jsonl`."""
        return self.recording.record(agent)

    def call(self, name: str, arguments: Any = None) -> str:
        """What the model reads after this call. One that fits no tool uses no step."""
        self.reward, self.error, self._stopped_by = 0.0, None, None
        if self.done:
            self.error = OVER
            return OVER
        try:
            moves = moves_of_call(self._action_model, name, parse_arguments(arguments))
        except ProtocolError as fault:
            return self._turn_down(fault)
        lines, deadline = [], time.thread_time() + self.time_limit_s
        for played, move in enumerate(moves, 1):
            lines.append(self._play(move))
            if self.done or played == len(moves):
                break
            if self._stopped_by or time.thread_time() > deadline:
                why = self._stopped_by or "the time limit of one call"
                rest = f"{played + 1} to {len(moves)}" if played + 1 < len(moves) else len(moves)
                lines.append(f"Stopped at item {played} by {why}. Not done: {rest}.")
                break
        return "\n".join(lines)

    def _play(self, move: Any) -> str:
        try:
            action = validate(self._action_model, move, "" if isinstance(move, dict) else "item")
        except ProtocolError as fault:
            return self._turn_down(fault)
        seen = self.recording.step(action)
        text = seen.text or seen.message
        self.reward, self.error = round(self.reward + (seen.reward or 0.0), 6), seen.error
        self._stopped_by = "a refusal" if seen.error else "news" if has_news(text) else None
        return text

    def _turn_down(self, fault: ProtocolError) -> str:
        self.error, self._stopped_by = str(fault), "an error"
        return f"Error: {fault}"

    def reply(self, message: Message, cut_off: bool = False) -> None:
        """Plays an assistant's message, and adds it and its answers to `messages`."""
        details, steps = self.recording.details, len(self.recording.actions)
        details.setdefault("messages", self.messages)
        details.setdefault("unusable_replies", 0)
        self.messages.append(message)
        self._stopped_by = None
        if calls := message.get("tool_calls"):
            self.messages.extend([self._answer_call(call) for call in calls])
        else:
            self.messages.append(self._answer_text(message.get("content") or "", cut_off))
        if len(self.recording.actions) > steps or self.done:
            self._unusable_in_a_row = 0
            return
        details["unusable_replies"] += 1
        self._unusable_in_a_row += 1
        if self._unusable_in_a_row == MOST_UNUSABLE_IN_A_ROW:
            too_long = ", the last cut off by max_tokens" if cut_off else ""
            self.recording.gave_up = f"{MOST_UNUSABLE_IN_A_ROW} unusable replies in a row{too_long}"

    def _answer_call(self, call: dict[str, Any]) -> Message:
        function = call["function"]
        if self._stopped_by and not self.done:
            text = f"Not done: {self._stopped_by} came first."
        else:
            text = self.call(function["name"], function.get("arguments"))
        try:
            parse_arguments(function.get("arguments"))
        except ProtocolError:
            # Servers reject a history that holds malformed arguments, so they move to the answer.
            text += f"\nYou wrote: {function['arguments']}"
            function["arguments"] = "{}"
        answers = {"tool_call_id": call["id"]} if "id" in call else {"name": function["name"]}
        return {"role": "tool", **answers, "content": text}

    def _answer_text(self, text: str, cut_off: bool) -> Message:
        # Text that was cut off may be thinking, even with no tag to say so.
        call = None if cut_off else call_in_text(self._action_model, text)
        if call:
            return {"role": "user", "content": self.call(*call)}
        why = _CUT_OFF if cut_off else "it has no tool call and no JSON action"
        advice = f"Call a tool. Or: {json_instructions(self._action_model, self.verbs)}"
        return {"role": "user", "content": f"That reply could not be used: {why}. {advice}"}

    def close(self) -> None:
        self._opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
