"""A played episode as the chat of a model that made the same moves."""

from collections.abc import Iterator, Sequence
from itertools import islice

from daywork.core.episode import REFUSED
from daywork.core.models import DayworkAction
from daywork.tools.schemas import calls_of_actions
from daywork.tools.session import Message, has_news, opening_messages


def chat_of(
    actions: Sequence[DayworkAction], texts: Sequence[str], *, grouped: bool
) -> list[Message]:
    """`texts` are the opening and each action's answer, in the text view.

    With `grouped`, a reply holds every move up to the next refusal or news. That suits only a
    player that needs no other answer before its next move, such as the oracle.
    """
    messages, answers = opening_messages(texts[0]), iter(texts[1:])
    for moves in _replies(actions, texts[1:], grouped):
        said: Message = {"role": "assistant", "content": "", "tool_calls": []}
        messages.append(said)
        for name, arguments in calls_of_actions(moves):
            function = {"name": name, "arguments": arguments}
            said["tool_calls"].append({"type": "function", "function": function})
            many = moves[0].verbs[name].many
            answer = "\n".join(islice(answers, len(arguments[many]) if many else 1))
            messages.append({"role": "tool", "name": name, "content": answer})
    return messages


def _replies(
    actions: Sequence[DayworkAction], answers: Sequence[str], grouped: bool
) -> Iterator[list[DayworkAction]]:
    moves = []
    for number, (action, answer) in enumerate(zip(actions, answers, strict=True), 1):
        moves.append(action)
        if not grouped or number == len(actions) or has_news(answer) or answer.startswith(REFUSED):
            yield moves
            moves = []
