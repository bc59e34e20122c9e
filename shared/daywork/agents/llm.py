"""A chat model behind any OpenAI-compatible endpoint, playing the text view."""

from dataclasses import asdict
from random import Random
from typing import Any

from daywork.agents.base import Agent
from daywork.agents.bill import Bill, Meter
from daywork.agents.chat import Chat, ContextFull
from daywork.agents.completion import Completion
from daywork.agents.endpoint import Endpoint, find_endpoint
from daywork.agents.retries import ModelError
from daywork.agents.settings import LlmSettings as LlmSettings
from daywork.recording import Recording
from daywork.tools.session import Message, ToolSession

# The system prompt and the opening text, which holds the rules, are never forgotten.
_OPENING_MESSAGES = 2
# Ordinary English has about four, and our boards fewer.
_MOST_CHARACTERS_A_TOKEN = 5
_FAILED_REPLIES = {
    "error": "the endpoint failed in the middle of its reply",
    "content_filter": "the provider's content filter stopped the reply",
}


class LlmAgent(Agent):
    name = "llm"
    view = "text"

    def __init__(self, settings: LlmSettings, endpoint: Endpoint | None = None) -> None:
        self.settings = settings
        self.endpoint = endpoint or find_endpoint(settings.model)
        self.chat = Chat(self.endpoint, settings)
        # Told of each request as it is answered. It does not travel to another machine.
        self.meter: Meter | None = None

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
        details.update(asdict(Bill()), served_model=None, tools=session.tools)
        details.update(unusable_replies=0, forgotten_messages=0)
        watch = _CutPromptWatch()
        while not session.done:
            if self.meter:
                self.meter.check()
            completion = self._ask(session)
            if completion is None:
                recording.gave_up = "the model's context is full"
                return
            details.update(asdict(Bill.of(details) + completion.bill))
            if self.meter:
                self.meter.add(completion.bill)
            if isinstance(completion.model, str):
                details["served_model"] = completion.model
            if self.chat.refused:
                details["refused_fields"] = sorted(self.chat.refused)
            watch.check(completion, session.messages)
            choice = completion.choices[0]
            if failure := _FAILED_REPLIES.get(choice.finish_reason or ""):
                raise ModelError(failure)
            said = choice.message.as_message(len(session.messages))
            session.reply(said, cut_off=choice.finish_reason == "length")

    def _ask(self, session: ToolSession) -> Completion | None:
        """None if the chat has outgrown the model's context."""
        details, opening = session.recording.details, session.messages[:_OPENING_MESSAGES]
        while True:
            recent = session.messages[_OPENING_MESSAGES + details["forgotten_messages"] :]
            try:
                return self.chat.complete(opening + recent, session.tools)
            except ContextFull:
                if not recent:
                    raise ModelError(
                        "the task's opening text does not fit the model's context. "
                        "To fix: serve the model with a longer one, or play a smaller problem"
                    ) from None
                # Whole turns are forgotten, so that no tool result is left without its call.
                turns = [at for at, message in enumerate(recent) if message["role"] == "assistant"]
                if self.settings.on_overflow == "end" or len(turns) < 2:
                    return None
                details["forgotten_messages"] += turns[len(turns) // 2]


class _CutPromptWatch:
    """Ollama cuts a long prompt without an error. Only its token counts show it."""

    def __init__(self) -> None:
        self._last_count = 0

    def check(self, completion: Completion, messages: list[Message]) -> None:
        count = completion.usage and completion.usage.prompt_tokens
        if completion.system_fingerprint != "fp_ollama" or not count:
            return
        shown = sum(len(each["content"]) for each in messages if each["role"] != "assistant")
        # Templates drop earlier reasoning after a user's message, so only then may a chat shrink.
        has_shrunk = count <= self._last_count and messages[-1]["role"] == "tool"
        if has_shrunk or count * _MOST_CHARACTERS_A_TOKEN < shown:
            raise ModelError(
                "Ollama cut the prompt short. To fix: start it with a larger OLLAMA_CONTEXT_LENGTH"
            )
        self._last_count = count
