"""Which model endpoint to call, from the variables of the `inference.py` convention."""

import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from daywork.core.errors import ProtocolError

KEY_VARIABLES = ("API_KEY", "HF_TOKEN", "OPENAI_API_KEY")
_HUGGING_FACE = ("https://router.huggingface.co/v1", "Qwen/Qwen2.5-72B-Instruct")
_OPENAI = ("https://api.openai.com/v1", "gpt-4o-mini")
_OWN_DOMAINS = {
    "HF_TOKEN": (".huggingface.co", ".endpoints.huggingface.cloud"),
    "OPENAI_API_KEY": (".api.openai.com",),
}


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    model: str
    key: str = field(repr=False)
    # The variables that are set, but hold another provider's key.
    withheld: tuple[str, ...] = ()


def key_variable() -> str | None:
    return next(iter(_keys()), None)


def find_endpoint(model: str | None = None) -> Endpoint:
    keys, base_url, default_model = _keys(), os.environ.get("API_BASE_URL"), None
    if not base_url:
        base_url, default_model = _provider_of(keys)
    model = model or os.environ.get("MODEL_NAME") or default_model
    if not model:
        raise ProtocolError("model: set MODEL_NAME or pass --model")
    allowed = [name for name in keys if name == "API_KEY" or _belongs_to(name, base_url)]
    # Some hosts pass their own proxy's key in HF_TOKEN.
    if not keys.get("HF_TOKEN", "hf_").startswith("hf_"):
        allowed.append("HF_TOKEN")
    withheld = tuple(name for name in keys if name not in allowed)
    return Endpoint(base_url, model, keys[allowed[0]] if allowed else "", withheld)


def _keys() -> dict[str, str]:
    return {name: key for name in KEY_VARIABLES if (key := os.environ.get(name, "").strip())}


def _belongs_to(variable: str, base_url: str) -> bool:
    if variable == "OPENAI_API_KEY" and base_url == os.environ.get("OPENAI_BASE_URL"):
        return True
    try:
        url = urlsplit(base_url)
    except ValueError as error:
        raise ProtocolError(f"API_BASE_URL: {error}") from None
    return url.scheme == "https" and f".{url.hostname}".endswith(_OWN_DOMAINS[variable])


def _provider_of(keys: dict[str, str]) -> tuple[str, str]:
    variable, key = next(iter(keys.items()), (None, ""))
    if variable == "HF_TOKEN" or key.startswith("hf_"):
        return _HUGGING_FACE
    if variable == "OPENAI_API_KEY":
        return os.environ.get("OPENAI_BASE_URL") or _OPENAI[0], _OPENAI[1]
    if variable:
        raise ProtocolError("API_KEY does not say whose key it is; set API_BASE_URL too")
    raise ProtocolError("the llm agent needs API_BASE_URL, HF_TOKEN or OPENAI_API_KEY")
