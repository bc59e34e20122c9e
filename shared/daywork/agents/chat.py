"""One request to an OpenAI-compatible endpoint, fitted to its provider. No key gets past here."""

import re
from typing import Any

import openai
from pydantic import ValidationError

from daywork.agents.completion import REASONING_FIELDS, Choice, Completion, Reply
from daywork.agents.endpoint import Endpoint
from daywork.agents.retries import ModelError, Retries
from daywork.agents.settings import LlmSettings
from daywork.tools.session import Message

# No status or code is common to OpenAI, Gemini, vLLM, TGI and llama.cpp, so wording is matched.
_CONTEXT_OVERFLOW = re.compile(
    r"context[ _](length|size|window)|`inputs` tokens|prompt is too long|input token count", re.I
)
_UNSUPPORTED = re.compile(r"unsupported|not (support|allowed|permitted)|deprecated", re.I)
_LENGTH_LIMITS = ("max_tokens", "max_completion_tokens")
_ADVICE = {
    "enable-auto-tool-choice": "start vLLM with --enable-auto-tool-choice and --tool-call-parser",
    "reasoning_effort": "change --reasoning-effort, or leave it out",
    "temperature": "leave out --temperature",
    "max_tokens|max_completion_tokens": "lower --max-tokens, or leave it out",
}
# A shorter key is a stand-in such as "EMPTY", which a reply may hold as an ordinary word.
_SHORTEST_REAL_KEY = 12
_MOST_CHARACTERS_OF_AN_ERROR = 500


class ContextFull(Exception):
    """The messages do not fit the model's context."""


class Chat:
    """Shared by all the episodes of a process."""

    def __init__(self, endpoint: Endpoint, settings: LlmSettings) -> None:
        self._endpoint = endpoint
        fields = {
            "model": endpoint.model,
            "temperature": settings.temperature,
            "max_tokens": settings.max_tokens,
            "reasoning_effort": settings.reasoning_effort,
            **settings.extra_body,
        }
        self._fields = {name: value for name, value in fields.items() if value is not None}
        # Fields that this endpoint has turned down, and that are no longer sent.
        self.refused: frozenset[str] = frozenset()
        self._retries = Retries(settings.retries)
        self.client = openai.OpenAI(
            base_url=endpoint.base_url,
            api_key=endpoint.key or "none",
            max_retries=0,
            timeout=settings.timeout_s,
        )

    def complete(self, messages: list[Message], tools: list[dict[str, Any]]) -> Completion:
        limit_length = True
        while True:
            refused = self.refused
            body = self._body(messages, refused, limit_length) | {"tools": tools}
            try:
                return self._read(self._post(body))
            except openai.APIError as error:
                # llama.cpp speaks of its context in a 500 too, when others have filled its cache.
                if getattr(error, "status_code", None) not in (400, 413, 422):
                    raise self._failure(error) from None
                if error.code == "tool_use_failed":
                    return _malformed_call(error)
                if _CONTEXT_OVERFLOW.search(str(error)):
                    if not body.keys() & _LENGTH_LIMITS:
                        raise ContextFull from None
                    # vLLM wants room for the whole limit. What room is left is less, so it holds.
                    limit_length = False
                elif names := _dispensable(str(error), body) - refused:
                    self.refused |= names
                else:
                    raise self._failure(error) from None

    def _body(
        self, messages: list[Message], refused: frozenset[str], limit_length: bool
    ) -> dict[str, Any]:
        body = self._fields.copy()
        if "max_tokens" in refused:
            body.setdefault("max_completion_tokens", body["max_tokens"])
        left_out = refused if limit_length else refused.union(_LENGTH_LIMITS)
        body = {name: value for name, value in body.items() if name not in left_out}
        sent = [_as_sent(each, refused) for each in messages]
        return body | {"messages": [each for each in sent if each]}

    def _post(self, body: dict[str, Any]) -> str:
        # `chat.completions.create` would walk the whole history in Python on every turn.
        return self._retries.run(
            lambda: self.client.post("/chat/completions", body=body, cast_to=str)
        )

    def _read(self, answer: str) -> Completion:
        if len(self._endpoint.key) >= _SHORTEST_REAL_KEY:
            answer = answer.replace(self._endpoint.key, "***")
        try:
            return Completion.model_validate_json(answer)
        except ValidationError:
            raise ModelError("the endpoint's answer is not a chat completion") from None

    def _failure(self, error: openai.APIError) -> ModelError:
        key, reason = self._endpoint.key, str(error)
        advice = next((say for words, say in _ADVICE.items() if re.search(words, reason)), "")
        # Some endpoints echo the key. A short one is also found inside ordinary words.
        if len(key) >= _SHORTEST_REAL_KEY:
            reason = reason.replace(key, "***")
        elif key:
            reason = re.sub(rf"(?<!\w){re.escape(key)}(?!\w)", "***", reason)
        if getattr(error, "status_code", None) in (401, 403):
            advice = "put this endpoint's key in API_KEY"
            if withheld := " and ".join(self._endpoint.withheld):
                advice += f". Kept for their own providers, and not sent: {withheld}"
        return ModelError(
            reason[:_MOST_CHARACTERS_OF_AN_ERROR] + (advice and f". To fix: {advice}")
        )


def _as_sent(message: Message, refused: frozenset[str]) -> Message | None:
    """Anthropic rejects empty content."""
    sent = {name: value for name, value in message.items() if name not in refused}
    if sent["content"].strip():
        return sent
    if sent["role"] == "system":
        return None
    return sent | {"content": None if "tool_calls" in sent else "(no reply)"}


def _dispensable(refusal: str, body: dict[str, Any]) -> set[str]:
    """The fields that `refusal` turns down, of those that play can do without."""
    names = [name for name in REASONING_FIELDS if any(name in each for each in body["messages"])]
    # Zero is our default. Any other temperature was chosen, and must not be dropped unasked.
    names += ["temperature"] * (body.get("temperature") == 0)
    names += ["max_tokens"] * ("max_tokens" in body and "max_completion_tokens" in refusal)
    if not _UNSUPPORTED.search(refusal):
        return set()
    return {name for name in names if re.search(rf"\b{name}\b", refusal)}


def _malformed_call(error: openai.APIError) -> Completion:
    """Groq turns down a model's malformed call, which is the model's fault and no outage."""
    written = error.body.get("failed_generation") if isinstance(error.body, dict) else None
    return Completion(choices=[Choice(message=Reply(content=str(written or "")))])
