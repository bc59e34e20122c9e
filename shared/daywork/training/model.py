"""Loads a model with a LoRA adapter, in the precision that the hardware does best."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model, load_peft_weights, set_peft_model_state_dict
from transformers import (
    AutoConfig,
    AutoModelForCausalLM,
    AutoTokenizer,
    BitsAndBytesConfig,
    set_seed,
)

from daywork.training.settings import Settings
from daywork.training.templates import enable_tools

# Unsloth must be told how long a chat can get. No task's default size opens with more than this.
_OPENING_TOKENS = 4096


@dataclass(frozen=True)
class Learner:
    model: Any
    tokenizer: Any
    dtype: torch.dtype

    @property
    def stop_tokens(self) -> list[int]:
        configured = self.model.generation_config.eos_token_id or []
        listed = [configured] if isinstance(configured, int) else configured
        return [self.tokenizer.eos_token_id, *listed]

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.model.device.type, self.dtype, self.dtype != torch.float32)

    def save(self, folder: Path) -> None:
        """The folder appears only once it is whole."""
        draft = folder.with_name(f".{folder.name}.draft")
        self.model.save_pretrained(draft)
        self.tokenizer.save_pretrained(draft)
        shutil.rmtree(folder, ignore_errors=True)
        draft.rename(folder)

    def restore(self, folder: Path) -> None:
        set_peft_model_state_dict(self.model, load_peft_weights(str(folder), device="cpu"))


def best_dtype() -> torch.dtype:
    if torch.cuda.is_available():
        # A T4 only emulates bfloat16.
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if native else torch.float16
    return torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32


def load(settings: Settings) -> Learner:
    """The adapter starts at zero, so this is the model as published."""
    set_seed(settings.seed)
    dtype = best_dtype()
    model, tokenizer = (_with_unsloth if settings.unsloth else _with_peft)(settings, dtype)
    return Learner(model, enable_tools(tokenizer), dtype)


def _with_peft(settings: Settings, dtype: torch.dtype) -> tuple[Any, Any]:
    on_gpu = torch.cuda.is_available()
    options: dict[str, Any] = {"dtype": dtype, "device_map": {"": 0 if on_gpu else "cpu"}}
    if settings.load_in_4bit:
        options["quantization_config"] = BitsAndBytesConfig(
            load_in_4bit=True,
            bnb_4bit_quant_type="nf4",
            bnb_4bit_use_double_quant=True,
            bnb_4bit_compute_dtype=dtype,
        )
    model = AutoModelForCausalLM.from_pretrained(settings.model, **options)
    for layer in model.modules():
        # On such a CPU, evaluating would repack 4-bit weights into a form that has no gradient.
        if hasattr(layer, "support_avx512bf16_for_cpu"):
            layer.support_avx512bf16_for_cpu = False
    rank = settings.lora_rank
    modules = settings.lora_modules.split(",") if settings.lora_modules else "all-linear"
    lora = LoraConfig(task_type="CAUSAL_LM", r=rank, lora_alpha=2 * rank, target_modules=modules)
    return get_peft_model(model, lora), AutoTokenizer.from_pretrained(settings.model)


def _with_unsloth(settings: Settings, dtype: torch.dtype) -> tuple[Any, Any]:
    from unsloth import FastLanguageModel

    longest = _OPENING_TOKENS + settings.token_limit
    if settings.episode_tokens is None:
        # Asked for more than the model's context, Unsloth would stretch its positions.
        longest = min(longest, AutoConfig.from_pretrained(settings.model).max_position_embeddings)
    model, tokenizer = FastLanguageModel.from_pretrained(
        model_name=settings.model,
        max_seq_length=longest,
        dtype=dtype,
        load_in_4bit=settings.load_in_4bit,
    )
    model = FastLanguageModel.get_peft_model(
        model,
        r=settings.lora_rank,
        lora_alpha=2 * settings.lora_rank,
        use_gradient_checkpointing="unsloth",
        random_state=settings.seed,
    )
    return model, tokenizer
