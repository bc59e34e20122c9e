"""What is read of a chat completion."""

import json
from typing import Any

from pydantic import (
    AliasPath,
    BaseModel,
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    field_validator,
)

from daywork.agents.bill import Bill

# DeepSeek, OpenRouter and Gemini need theirs sent back with the history.
REASONING_FIELDS = ("reasoning_content", "reasoning", "reasoning_details", "extra_content")


class _Function(BaseModel):
    name: str
    arguments: Any = ""


class _ToolCall(BaseModel, extra="allow"):
    """Fields of a provider's own, such as signatures, must go back with the history."""

    id: str | None = None
    type: str = "function"
    function: _Function


class Reply(BaseModel, extra="allow"):
    content: str | None = None
    tool_calls: list[_ToolCall] | None = None

    @field_validator("content", mode="before")
    @classmethod
    def _text_of_parts(cls, content: Any) -> Any:
        if isinstance(content, list):
            return "".join(str(part.get("text", "")) for part in content if isinstance(part, dict))
        return content

    def as_message(self, position: int) -> dict[str, Any]:
        """As message number `position` of the chat."""
        said: dict[str, Any] = {"role": "assistant", "content": self.content or ""}
        said |= {
            name: kept
            for name in REASONING_FIELDS
            if (kept := getattr(self, name, None)) is not None
        }
        # Some servers send a call with no id, or with its arguments already parsed.
        for number, call in enumerate(self.tool_calls or []):
            call.id = call.id or f"call_{position}_{number}"
            if not isinstance(call.function.arguments, str):
                call.function.arguments = json.dumps(call.function.arguments or {})
            call.function.arguments = call.function.arguments or "{}"
            said.setdefault("tool_calls", []).append(call.model_dump())
        return said


class Choice(BaseModel):
    message: Reply
    finish_reason: str | None = None


class Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None
    cached_tokens: int | None = Field(
        default=None, validation_alias=AliasPath("prompt_tokens_details", "cached_tokens")
    )
    reasoning_tokens: int | None = Field(
        default=None, validation_alias=AliasPath("completion_tokens_details", "reasoning_tokens")
    )
    cost: float | None = Field(default=None, allow_inf_nan=False)

    @field_validator("*", mode="wrap")
    @classmethod
    def _unknown_if_odd(cls, given: Any, check: ValidatorFunctionWrapHandler) -> Any:
        """A figure in a provider's own shape must not lose the reply."""
        try:
            return check(given)
        except ValidationError:
            return None


class Completion(BaseModel):
    choices: list[Choice] = Field(min_length=1)
    usage: Usage | None = None
    model: Any = None
    system_fingerprint: Any = None

    @property
    def bill(self) -> Bill:
        usage = self.usage or Usage()
        prompt = usage.prompt_tokens or 0
        # Some endpoints count reasoning in the total alone.
        completion = max(usage.completion_tokens or 0, (usage.total_tokens or 0) - prompt)
        cached, reasoning = usage.cached_tokens or 0, usage.reasoning_tokens or 0
        return Bill(1, prompt, cached, completion, reasoning, usage.cost)
