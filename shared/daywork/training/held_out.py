"""Plays held-out seeds with the model in memory, into an ordinary run folder."""

import sys
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import torch

from daywork.evaluation.folder import open_run
from daywork.evaluation.plan import Plan
from daywork.evaluation.player import Played
from daywork.evaluation.runs import Job
from daywork.evaluation.summary import Summary, summarise
from daywork.training.adapter import Rollout, environment_factory, tool_methods
from daywork.training.folder import conditions
from daywork.training.model import Learner
from daywork.training.openings import generation_inputs
from daywork.training.rows import row_of
from daywork.training.settings import Settings


@dataclass
class _Chat:
    rollout: Rollout
    opening_tokens: int = 0

    @property
    def going(self) -> bool:
        return not (self.rollout.error or self.rollout.session.done)


@dataclass
class HeldOut:
    """Replies are read as `daywork eval` reads them, within the token limits of GRPO."""

    learner: Learner
    settings: Settings

    def evaluate(self, name: str, folder: Path) -> Summary:
        """Plays what `folder` still lacks."""
        settings = self.settings
        plan = settings.plan(settings.eval_split, settings.eval_episodes)
        described = {"agent": name, "episodes": plan.episodes, **conditions(settings)}
        with open_run(folder, described) as run:
            jobs = iter([job for job in plan if job not in run.outcomes])
            while batch := list(islice(jobs, settings.step_rollouts)):
                run.add(*Played.of(self._play(name, plan, batch)))
                print(f"Evaluating {name}: {len(run.outcomes)}/{len(plan)}", file=sys.stderr)
            summary = summarise(plan, list(run.outcomes.values()))
        if summary.errors:
            raise ConnectionError(
                f"{summary.lost} episodes were lost ({next(iter(summary.errors))}). "
                "The same command plays them again"
            )
        return summary

    def _play(self, name: str, plan: Plan, jobs: list[Job]) -> list[dict[str, Any]]:
        self.learner.model.eval()
        torch.manual_seed(self.settings.seed + jobs[0].seed)
        with environment_factory(url=self.settings.url) as factories, self.learner.autocast():
            rows = [row_of(plan, job) for job in jobs]
            chats = [_Chat(factories[row["environment"]]()) for row in rows]
            for chat, row in zip(chats, rows, strict=True):
                chat.rollout.reset(**row)
            while prompted := [(c, ids) for c in chats if c.going and (ids := self._prompt(c))]:
                replies = self._replies([ids for _, ids in prompted])
                for (chat, prompt), reply in zip(prompted, replies, strict=True):
                    self._act(chat, prompt, reply)
        return [c.rollout.session.recording.record(name, error=c.rollout.error) for c in chats]

    def _prompt(self, chat: _Chat) -> list[int]:
        """Empty when the episode has no tokens left."""
        ids: list[int] = self.learner.tokenizer.apply_chat_template(
            chat.rollout.session.messages,
            tools=tool_methods(chat.rollout),
            add_generation_prompt=True,
            return_dict=False,
        )
        chat.opening_tokens = chat.opening_tokens or len(ids)
        context = self.learner.model.config.max_position_embeddings
        if len(ids) >= min(chat.opening_tokens + self.settings.token_limit, context):
            chat.rollout.session.recording.gave_up = "it ran out of tokens"
            return []
        return ids

    def _replies(self, prompts: list[list[int]]) -> list[list[int]]:
        model, tokenizer, stops = (
            self.learner.model,
            self.learner.tokenizer,
            self.learner.stop_tokens,
        )
        most, temperature = self.settings.reply_tokens, self.settings.eval_temperature
        batch = generation_inputs(model, prompts, tokenizer.pad_token_id)
        # All are stated, or the model's own defaults would decode otherwise than GRPO does.
        sampling = {"temperature": temperature, "top_k": 0, "top_p": 1.0} if temperature else {}
        rows = model.generate(
            **batch,
            **sampling,
            do_sample=bool(sampling),
            repetition_penalty=1.0,
            max_new_tokens=most,
            eos_token_id=stops,
            pad_token_id=tokenizer.pad_token_id,
            use_cache=True,
        )[:, batch["input_ids"].size(1) :].tolist()
        return [row[: next((n for n, t in enumerate(row, 1) if t in stops), most)] for row in rows]

    def _act(self, chat: _Chat, prompt: list[int], reply: list[int]) -> None:
        tokenizer = self.learner.tokenizer
        try:
            said = tokenizer.parse_response(reply, prefix=prompt, tools=tool_methods(chat.rollout))
            for call in said.get("tool_calls") or ():
                call["function"]["name"] = call["function"]["name"].strip()
                call["function"].setdefault("arguments", {})
        except (ValueError, TypeError, LookupError, AttributeError):
            # A malformed call is only text, as it is to TRL.
            said = {"content": tokenizer.decode(reply, skip_special_tokens=True)}
        cut_off = reply[-1] not in self.learner.stop_tokens
        try:
            chat.rollout.session.reply({"role": "assistant", "content": "", **said}, cut_off)
        except ConnectionError as outage:
            chat.rollout.error = f"ConnectionError: {outage}"
