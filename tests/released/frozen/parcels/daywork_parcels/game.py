from daywork.core.errors import Refusal
from daywork.core.game import Game, Move, Setup, Verdict


class ParcelsGame(Game):
    def __init__(self, setup: Setup) -> None:
        rng, count = setup.rng, setup.config.parcels
        self.codes = [str(rng.randrange(10 ** rng.randint(3, 7))) for _ in range(count)]
        self.max_steps = 20 * count
        self.sent = self.right = 0
        self.written = None

    @property
    def code(self) -> str:
        return "" if self.finished else self.codes[self.sent]

    @property
    def answer(self) -> int:
        return sum(map(int, self.code)) % 10

    def rules(self) -> str:
        return "Write the last digit of the sum of each parcel's digits on it, then send it."

    def board(self) -> str:
        return f"Parcel {self.code}." if self.code else "No parcel is left."

    def fields(self) -> dict:
        return {"code": self.code, "written": self.written}

    def apply(self, action) -> Move:
        if action.action_type == "wait":
            return Move("Waited.")
        if action.action_type == "write":
            if self.written is not None:
                raise Refusal("erase the old digit first")
            self.written = action.digit
            return Move(f"Wrote {action.digit}.")
        if self.written is None:
            raise Refusal("nothing is written")
        right, self.written = self.written == self.answer, None
        if action.action_type == "erase":
            return Move("Erased.")
        # A digit is judged only once it cannot be changed, or trying each in turn would pay.
        self.sent, self.right = self.sent + 1, self.right + right
        self.score = self.right / len(self.codes)
        self.finished = self.sent == len(self.codes)
        return Move(f"Sent. {self.board()}", {"sent": 0.1 if right else -0.05})

    def verdict(self) -> Verdict:
        return Verdict(self.score == 1, {"right": self.right}, f"{self.right} right.")
