from itertools import cycle

from daywork.core.policy import Cheat


def write_then_send(written, digit):
    if written is None:
        return {"action_type": "write", "digit": digit}
    return {"action_type": "send"}


def random_agent(rng):
    return lambda seen: write_then_send(seen.written, rng.randrange(10))


def greedy(rng):
    """Loses count after four digits."""
    return lambda seen: write_then_send(seen.written, sum(map(int, seen.code[:4])) % 10)


def oracle(game):
    def best_action():
        if game.written not in (None, game.answer):
            return {"action_type": "erase"}
        return write_then_send(game.written, game.answer)

    return best_action


def undo(action, before):
    return [{"action_type": "erase"}] if action.action_type == "write" else []


def always_zero(game, rng):
    script = cycle([{"action_type": "write", "digit": 0}, {"action_type": "send"}])
    return lambda seen: next(script)


CHEATS = [Cheat("always zero", always_zero, blind=True)]
