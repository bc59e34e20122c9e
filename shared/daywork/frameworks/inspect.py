"""Every task as an Inspect AI task, named `daywork/<task>`."""

from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import (
    ChatMessage,
    ChatMessageAssistant,
    ChatMessageSystem,
    ChatMessageTool,
    ChatMessageUser,
    GenerateConfig,
    get_model,
)
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import ToolInfo

from daywork.core.errors import ProtocolError, validate
from daywork.core.lazy import skip_gradio
from daywork.core.options import ResetOptions
from daywork.core.registry import get_spec, select_tasks


@solver
def play(env: str) -> Solver:
    """Plays the episode whose reset options are the sample's metadata."""
    # Inspect loads this module for other people's tasks too, so OpenEnv is imported late.
    skip_gradio()
    from daywork.tools.session import ToolSession

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        with ToolSession(env, **state.metadata) as session:
            tools = [ToolInfo(**tool["function"]) for tool in session.tools]
            try:
                system = ChatMessageSystem(content=session.messages[0]["content"])
                state.messages = [system, ChatMessageUser(content=session.opening)]
                while not session.done:
                    state.output = output = await get_model().generate(state.messages, tools)
                    if output.stop_reason == "model_length" and len(state.messages) > 2:
                        session.recording.gave_up = "the model's context is full"
                        break
                    if output.stop_reason in ("model_length", "content_filter"):
                        raise RuntimeError(f"the model could not reply: {output.stop_reason}")
                    first_answer = len(session.messages) + 1
                    session.reply(_as_dict(output.message), output.stop_reason == "max_tokens")
                    answers = _as_inspect(output.message, session.messages[first_answer:])
                    state.messages.extend([output.message, *answers])
            finally:
                # Inspect's limits end a solver by an exception, and the sample is still scored.
                record = session.record("llm")
                state.store.set("grade", record["grade"] | {"gave_up": record.get("gave_up")})
        return state

    return solve


def _as_dict(said: ChatMessageAssistant) -> dict[str, Any]:
    # Inspect empties arguments that it cannot parse, and an empty call might be played.
    calls = [
        {"function": {"name": call.function, "arguments": call.parse_error or call.arguments}}
        for call in said.tool_calls or []
    ]
    return {"role": "assistant", "content": said.text, "tool_calls": calls}


def _as_inspect(said: ChatMessageAssistant, answers: list[dict[str, Any]]) -> list[ChatMessage]:
    if not said.tool_calls:
        return [ChatMessageUser(content=answers[0]["content"])]
    return [
        ChatMessageTool(content=answer["content"], tool_call_id=call.id, function=call.function)
        for call, answer in zip(said.tool_calls, answers, strict=True)
    ]


@scorer(metrics=[mean(), stderr()])
def grade() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        given = state.store.get("grade")
        if given is None:
            raise RuntimeError("no episode was played: this task needs its own solver")
        explanation = "\n".join([given["summary"], *given["explanation"]])
        return Score(value=given["score"], explanation=explanation, metadata=given)

    return score


def _register(env: str, task_id: str, name: str) -> None:
    def build(
        level: int | None = None,
        episodes: int = 100,
        split: str = "test",
        config: dict[str, Any] | None = None,
    ) -> Task:
        options = {"task_id": task_id, "level": level, "split": split, "config": config}
        played, parsed = get_spec(env).task(task_id), validate(ResetOptions, options)
        played.settings(parsed.level, parsed.config)
        if not isinstance(episodes, int) or episodes < 1:
            raise ProtocolError("episodes: must be an integer, 1 or more")
        samples = [
            Sample(input=played.description, id=f"seed-{seed}", metadata=options | {"seed": seed})
            for seed in range(episodes)
        ]
        return Task(
            dataset=samples,
            solver=play(env),
            scorer=grade(),
            config=GenerateConfig(temperature=0),
            version=played.version,
        )

    task(name=name)(build)


_ids = [each.id for _, each in select_tasks()]
for _spec, _task in select_tasks():
    _shared = _ids.count(_task.id) > 1
    _register(_spec.name, _task.id, f"{_spec.name}_{_task.id}" if _shared else _task.id)
