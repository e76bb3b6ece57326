"""Ctrl-C and timeouts, during a call into C.

Python runs a signal's handler at its next bytecode, which during such a call is in the library's `should_cancel`. What
the handler raises cannot pass through C, so it is kept while the call is cancelled, and raised afterwards. A function
could be interrupted before its `try`; a generator that is suspended inside one cannot.
"""

import contextlib
import functools
import itertools
import math
import operator
import threading
import time
from collections.abc import Iterator

from . import _abi, _values


def _answers(watch: "_Watch") -> Iterator[bool]:
    try:
        while time.monotonic() < watch.deadline:
            yield False
        watch.raised = TimeoutError("cancelled at the time limit; raise timeout")
    except GeneratorExit:
        return
    except BaseException as error:
        watch.raised = error
    yield from itertools.repeat(True)


class _Watch(threading.local):
    def __init__(self) -> None:
        self.restart()

    def restart(self) -> None:
        self.deadline = math.inf
        self.raised: BaseException | None = None
        self.answers = _answers(self)
        next(self.answers)


_watch = _Watch()
# The next of this thread's answers, by built-in functions alone.
should_cancel = _abi.fr_cancel_callback(
    functools.partial(next, map(next, map(operator.attrgetter("answers"), itertools.repeat(_watch))))
)


def take() -> BaseException | None:
    """What has cancelled this thread's calls, if anything has. They run again from now on."""
    raised = _watch.raised
    if raised:
        _watch.restart()
    return raised


@contextlib.contextmanager
def _deadline(seconds: float) -> Iterator[None]:
    _watch.deadline = time.monotonic() + seconds
    try:
        yield
    finally:
        _watch.deadline = math.inf


def time_limit(seconds: float | None) -> contextlib.AbstractContextManager[None]:
    return contextlib.nullcontext() if seconds is None else _deadline(_values.positive("timeout", seconds))
