"""A chat model behind any OpenAI-compatible endpoint, playing the text view."""

import json
from dataclasses import asdict
from random import Random
from typing import Any

from daywork.agents.base import Agent
from daywork.agents.chat import Chat, Completion, ContextFull, Reply
from daywork.agents.endpoint import Endpoint, find_endpoint
from daywork.agents.settings import LlmSettings as LlmSettings
from daywork.recording import Recording
from daywork.tools.session import Message, ToolSession

# The system prompt and the opening text, which holds the rules, are never forgotten.
_OPENING_MESSAGES = 2


class LlmAgent(Agent):
    name = "llm"
    view = "text"

    def __init__(self, settings: LlmSettings, endpoint: Endpoint | None = None) -> None:
        self.settings = settings
        self.endpoint = endpoint or find_endpoint(settings.model)
        self.chat = Chat(self.endpoint, settings)

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker on another machine has neither our connections nor our environment variables.
        return type(self), (self.settings, self.endpoint)

    @property
    def label(self) -> str:
        return self.endpoint.model

    def play(self, recording: Recording, rng: Random) -> None:
        session, details = ToolSession.of(recording), recording.details
        session.messages[0]["content"] = self.settings.system_prompt
        details.update(model=self.label, settings=asdict(self.settings), messages=session.messages)
        details.update(prompt_tokens=0, completion_tokens=0)
        details.update(unusable_replies=0, forgotten_messages=0)
        while not session.done:
            completion = self._ask(session)
            if completion is None:
                recording.gave_up = "the model's context is full"
                return
            if completion.usage:
                details["prompt_tokens"] += completion.usage.prompt_tokens or 0
                details["completion_tokens"] += completion.usage.completion_tokens or 0
            choice = completion.choices[0]
            said = _as_message(choice.message, len(session.messages))
            session.reply(said, cut_off=choice.finish_reason == "length")

    def _ask(self, session: ToolSession) -> Completion | None:
        """None if the chat does not fit the model's context."""
        details, opening = session.recording.details, session.messages[:_OPENING_MESSAGES]
        while True:
            recent = session.messages[_OPENING_MESSAGES + details["forgotten_messages"] :]
            try:
                return self.chat.complete(opening + recent, session.tools)
            except ContextFull:
                # Whole turns are forgotten, so that no tool result is left without its call.
                turns = [at for at, message in enumerate(recent) if message["role"] == "assistant"]
                if self.settings.on_overflow == "end" or len(turns) < 2:
                    return None
                details["forgotten_messages"] += turns[len(turns) // 2]


def _as_message(reply: Reply, position: int) -> Message:
    said: Message = {"role": "assistant", "content": reply.content or ""}
    # Some servers send a call with no id, or with its arguments already parsed.
    for number, call in enumerate(reply.tool_calls or []):
        call.id = call.id or f"call_{position}_{number}"
        if not isinstance(call.function.arguments, str):
            call.function.arguments = json.dumps(call.function.arguments or {})
        said.setdefault("tool_calls", []).append(call.model_dump())
    return said
