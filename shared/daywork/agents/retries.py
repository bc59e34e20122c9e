"""When to send a failed request again. One endpoint's wish to wait holds for every episode."""

import random
import sys
import time
from collections.abc import Callable
from contextlib import suppress

import openai
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

LONGEST_WAIT_S = 900.0
# Quotas are mostly counted by the minute.
_THROTTLED_FOR_AT_MOST_S = 90.0
_FIRST_PAUSE_S, _LONGEST_PAUSE_S = 0.5, 8.0
_WAIT_WORTH_A_WORD_S = 30.0


class ModelError(RuntimeError):
    """The endpoint or its set-up failed. It says nothing about the model's skill."""


class Retries:
    """The `openai` package's own retries hold up one request only, and give up on a long wait."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._last_answered = self._not_before = float("-inf")

    def run(self, send: Callable[[], str]) -> str:
        failures = 0
        while True:
            self._wait_as_asked()
            try:
                answer = send()
            except openai.APIError as error:
                status = getattr(error, "status_code", 500)
                if status < 500 and status not in (408, 409, 429):
                    raise
                asked = self._note_wish_to_wait(error)
                # While the endpoint still answers someone, this is a queue and not an outage.
                in_a_queue = time.monotonic() - self._last_answered < _THROTTLED_FOR_AT_MOST_S
                if failures >= self._most and not (status == 429 and in_a_queue):
                    raise
                if not asked:
                    pause = min(_FIRST_PAUSE_S * 2 ** min(failures, 10), _LONGEST_PAUSE_S)
                    time.sleep(pause * random.uniform(0.75, 1))
                failures += 1
            else:
                self._last_answered = time.monotonic()
                return answer

    def _wait_as_asked(self) -> None:
        wait = self._not_before - time.monotonic()
        if wait > LONGEST_WAIT_S:
            raise ModelError(
                f"the endpoint asks for a wait of over {LONGEST_WAIT_S / 60:.0f} minutes; "
                "give the same command again later"
            )
        if wait > 0:
            time.sleep(wait)

    def _note_wish_to_wait(self, error: openai.APIError) -> bool:
        seconds = _retry_after(error)
        until = time.monotonic() + seconds
        if until - max(self._not_before, time.monotonic()) > _WAIT_WORTH_A_WORD_S:
            print(f"The endpoint asks for a wait of {seconds:.0f} s.", file=sys.stderr)
        self._not_before = max(self._not_before, until)
        return seconds > 0


def _retry_after(error: openai.APIError) -> float:
    if isinstance(error, openai.APIStatusError):
        headers = error.response.headers
        with suppress(KeyError, ValueError):
            return max(0.0, float(headers["retry-after-ms"]) / 1000)
        with suppress(KeyError, ValueError):
            return max(0.0, float(headers["retry-after"]))
        with suppress(KeyError, InvalidHeader):
            return Retry().parse_retry_after(headers["retry-after"])
    return 0.0
