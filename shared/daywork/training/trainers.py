"""The two stages of training, as TRL trainers."""

import sys
from pathlib import Path
from typing import Any

import torch
from datasets import Dataset
from transformers import PrinterCallback, TrainerCallback
from trl import GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer

from daywork.core.splits import SEEDS_IN_SPLIT
from daywork.evaluation.plan import AUTO
from daywork.training.adapter import Factories
from daywork.training.auto_level import AutoLevel
from daywork.training.folder import last_checkpoint
from daywork.training.limits import most_turns
from daywork.training.model import Learner
from daywork.training.openings import can_share, summed_loss
from daywork.training.rows import dataset_of
from daywork.training.settings import Settings
from daywork.training.spread import steps_without_spread

# Transformers 5.23 renamed it, and Unsloth needs an older one.
_RENAMED = hasattr(SFTConfig, "activation_checkpointing")
_CHECKPOINTING = "activation_checkpointing" if _RENAMED else "gradient_checkpointing"


def warm_start(
    learner: Learner, settings: Settings, chats: list[dict[str, Any]], folder: Path
) -> None:
    arguments = SFTConfig(
        **_shared_arguments(learner, settings, folder, settings.warm_batch),
        num_train_epochs=settings.warm_epochs,
        learning_rate=settings.warm_learning_rate,
        assistant_only_loss=True,
        # Cutting a chat short would silently drop its last actions.
        max_length=None,
        # Seeds are in no order anyway, so a longer warm start begins as a shorter one does.
        train_sampling_strategy="random" if settings.warm_data else "sequential",
    )
    if settings.episode_tokens == settings.reply_tokens:
        # A rollout will end with its first reply.
        chats = [chat | {"messages": _to_first_reply(chat["messages"])} for chat in chats]
    dataset = Dataset.from_list(chats, on_mixed_types="use_json")
    cached = settings.micro_batch > 1 and can_share(learner.model)
    trainer = (CpuSFTTrainer if cached else SFTTrainer)(
        learner.model,
        args=arguments,
        train_dataset=dataset,
        processing_class=learner.tokenizer,
        optimizer_cls_and_kwargs=_optimizer(settings, settings.warm_learning_rate),
    )
    _train(trainer, "Warm start", folder)


def _to_first_reply(messages: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return messages[: [message["role"] for message in messages].index("assistant") + 1]


class CpuSFTTrainer(SFTTrainer):
    """On a CPU, TRL's own loss also computes the logits of every token of the prompt."""

    def compute_loss(
        self, model: Any, inputs: Any, return_outputs: bool = False, num_items_in_batch: Any = None
    ) -> Any:
        return summed_loss(model, inputs["input_ids"], inputs["labels"]) / num_items_in_batch


def grpo(learner: Learner, settings: Settings, folder: Path) -> None:
    arguments = GRPOConfig(
        **_shared_arguments(learner, settings, folder, settings.step_rollouts),
        max_steps=settings.steps,
        learning_rate=settings.learning_rate,
        num_generations=settings.rollouts,
        temperature=settings.temperature,
        max_completion_length=settings.token_limit,
        max_tool_calling_iterations=most_turns(
            settings.env, settings.task, settings.config, settings.highest_level
        ),
        generation_kwargs={"max_new_tokens": settings.reply_tokens},
        # Seeds are in no order anyway, and a run that is given more steps keeps its first rows.
        shuffle_dataset=False,
    )
    tasks = len(settings.plan("train", 1))
    seeds = min(-(-settings.steps * settings.groups // tasks), SEEDS_IN_SPLIT["train"])
    plan = settings.plan("train", seeds)
    envs = list(dict.fromkeys(task.partition("/")[0] for task in plan.tasks))
    callbacks: list[TrainerCallback] = [StopWithoutSpread(settings.patience)]
    pick_level = None
    if settings.level == AUTO:
        auto = AutoLevel(settings.groups)
        callbacks.append(auto)
        pick_level = auto.level_of
    with Factories(envs, settings.url, settings.reward, pick_level) as factories:
        trainer = GRPOTrainer(
            learner.model,
            args=arguments,
            train_dataset=dataset_of(plan),
            processing_class=learner.tokenizer,
            environment_factory=factories,
            callbacks=callbacks,
        )
        trainer.optimizer_cls_and_kwargs = _optimizer(settings, settings.learning_rate)
        _train(trainer, "GRPO", folder)


def _optimizer(settings: Settings, rate: float) -> tuple[Any, dict[str, Any]] | None:
    """None leaves the trainer's AdamW."""
    options = {"lr": rate, "momentum": 0.9, "adjust_lr_fn": "match_rms_adamw"}
    return (torch.optim.Muon, options) if settings.muon else None


def _shared_arguments(
    learner: Learner, settings: Settings, folder: Path, batch: int
) -> dict[str, Any]:
    micro_batch = min(batch, settings.micro_batch)
    on_cpu = learner.model.device.type == "cpu"
    return {
        "output_dir": str(folder),
        "per_device_train_batch_size": micro_batch,
        "gradient_accumulation_steps": batch // micro_batch,
        "lr_scheduler_type": "constant",
        "use_cpu": on_cpu,
        "bf16": learner.dtype == torch.bfloat16,
        "fp16": learner.dtype == torch.float16,
        _CHECKPOINTING: not on_cpu,
        "save_steps": settings.save_every,
        "save_total_limit": 2,
        "logging_steps": 1,
        "disable_tqdm": True,
        "report_to": "none",
        "seed": settings.seed,
    }


def _train(trainer: Any, stage: str, folder: Path) -> None:
    trainer.remove_callback(PrinterCallback)
    trainer.add_callback(PrintSteps(stage))
    checkpoint = last_checkpoint(folder)
    trainer.train(resume_from_checkpoint=str(checkpoint) if checkpoint else None)
    trainer.accelerator.free_memory()
    trainer.accelerator.unwrap_model(trainer.model, keep_fp32_wrapper=False)


class PrintSteps(TrainerCallback):
    def __init__(self, stage: str) -> None:
        self._stage = stage

    def on_log(self, args: Any, state: Any, control: Any, **event: Any) -> None:
        logs = event["logs"]
        if "grad_norm" not in logs:
            return
        said = f"loss {logs['loss']:.3f}"
        if logs.get("reward") is not None:
            spread = 1 - logs["frac_reward_zero_std"]
            said = f"reward {logs['reward']:.3f}, spread in {spread:.0%} of groups"
        if groups := state.log_history[-1].get("groups"):
            said = f"levels {' '.join(str(group['level']) for group in groups)}, {said}"
        step = f"{self._stage} {state.global_step}/{state.max_steps}"
        print(f"{step}: {said}, gradient {logs['grad_norm']:.2g}", file=sys.stderr)


class StopWithoutSpread(TrainerCallback):
    def __init__(self, patience: int) -> None:
        self._patience = patience

    def on_log(self, args: Any, state: Any, control: Any, **event: Any) -> None:
        steps = [entry for entry in state.log_history if "reward" in entry]
        if steps_without_spread(steps) >= self._patience:
            control.should_training_stop = control.should_save = True
