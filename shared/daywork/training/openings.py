"""On a CPU, the rules that a batch's chats all open with are worth computing only once."""

from typing import Any

import torch
from torch.nn.functional import cross_entropy
from transformers import DynamicCache
from transformers.modeling_outputs import CausalLMOutputWithPast

# Transformers has renamed it, and Unsloth needs an older one.
_CACHE = "cache" if hasattr(CausalLMOutputWithPast, "cache") else "past_key_values"
_UNSCORED = -100


def can_share(model: Any) -> bool:
    """A GPU trains with activation checkpointing, which allows no cache."""
    layers = set(getattr(model.config, "layer_types", None) or ())
    return bool(model.device.type == "cpu" and layers <= {"full_attention"})


def generation_inputs(model: Any, prompts: list[list[int]], pad: int) -> dict[str, Any]:
    """For `generate`. Padding follows the shared opening, or comes first if there is none."""
    most = min(map(len, prompts)) - 1 if can_share(model) else 0
    with torch.no_grad():
        shared, cached = _opening(model, torch.tensor([prompt[:most] for prompt in prompts]))
    width = max(map(len, prompts))
    rows = [row[:shared] + [-1] * (width - len(row)) + row[shared:] for row in prompts]
    ids = torch.tensor(rows, device=model.device)
    return {"input_ids": ids.where(ids >= 0, pad), "attention_mask": (ids >= 0).long(), **cached}


def summed_loss(model: Any, ids: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    """Of rows padded on the right, with no logits for what comes before the first label."""
    first = int((labels != _UNSCORED).any(0).nonzero()[0])
    shared, cached = _opening(model, ids[:, : first - 1])
    wanted = labels[:, first:]
    logits = model(ids[:, shared:-1], **cached, logits_to_keep=wanted.size(1)).logits
    return cross_entropy(logits.flatten(0, 1).float(), wanted.flatten(), reduction="sum")


def _opening(model: Any, ids: torch.Tensor) -> tuple[int, dict[str, Any]]:
    """How many tokens all rows begin with, and the model's arguments for going on from them."""
    shared = int((ids == ids[0]).all(0).cumprod(0).sum())
    if not shared:
        return 0, {}
    cache = DynamicCache(config=model.config)
    model(ids[:1, :shared], **{_CACHE: cache}, use_cache=True, logits_to_keep=1)
    cache.batch_repeat_interleave(len(ids))
    return shared, {_CACHE: cache}
