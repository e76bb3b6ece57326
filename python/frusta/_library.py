"""Loads the C library, and turns its errors, warnings and lifetimes into Python's."""

import ctypes
import functools
import os
import sys
import threading
import warnings
import weakref
from collections.abc import Callable
from pathlib import Path
from types import FrameType
from typing import TypeVar

from . import _abi, _interrupts
from ._limits import Limits

_FOLDER = Path(__file__).parent
_Raised = TypeVar("_Raised", bound=Exception)

# A CDLL lets go of the GIL for every call.
c = ctypes.CDLL(str(_FOLDER / ("bin/libfrusta.dll" if sys.platform == "win32" else "libfrusta.so")))
for _name, (_result, *_parameters) in _abi.FUNCTIONS.items():
    getattr(c, _name).restype = _result
    getattr(c, _name).argtypes = _parameters


class FrustaWarning(UserWarning):
    """Something was left out of a model, or a frame shows nothing.

    `code` is "flawed_input", "unread_file", "lighting" or "nothing_visible". `field` is what to change, or None.
    """

    code: str
    field: str | None


def _described(kind: Callable[[str], _Raised], code: str, error: ctypes.Structure) -> _Raised:
    raised = kind(error.message.decode(errors="replace"))
    vars(raised).update(code=code, field=error.field and error.field.decode())
    return raised


def _word(prefix: str, number: int) -> str:
    return next(word for word, value in _abi.WORDS[prefix].items() if value == number)


def failure(error: ctypes.Structure) -> Exception:
    """The built-in exception that suits an fr_error, with its `code` and `field`."""
    kinds: dict[str, type[Exception]] = {"memory": MemoryError, "file": OSError, "device": RuntimeError}
    code = _word("FR_ERROR_", error.status)
    return _described(kinds.get(code, ValueError), code, error)


def call(function: Callable[..., int], *arguments: object) -> None:
    """Calls a function whose last parameter is an fr_error."""
    error = _abi.fr_error()
    if function(*arguments, ctypes.byref(error)):
        raise _interrupts.take() or failure(error)


class Handle:
    """Owns what a `create` function makes, and stands for it in a call. Handles among the arguments outlive it."""

    def __init__(self, create: Callable[..., int], destroy: Callable[..., None], *arguments: object) -> None:
        self._as_parameter_ = ctypes.c_void_p()
        call(create, *arguments, ctypes.byref(self._as_parameter_))
        owners = [argument for argument in arguments if isinstance(argument, Handle)]
        # Not at exit, when a daemon thread may still be using it.
        weakref.finalize(self, lambda made, _owners: destroy(made), self._as_parameter_, owners).atexit = False


# ---- Warnings --------------------------------------------------------------------------------------------------------


class _Pending(threading.local):
    def __init__(self) -> None:
        self.reports: list[tuple[int, ctypes.Structure]] = []


_pending = _Pending()
# It only takes note: a filter may turn a warning into an exception, which cannot pass through C.
_on_report = _abi.fr_report_callback(
    lambda _, code, report: _pending.reports.append((code, _abi.fr_error.from_buffer_copy(report.contents)))
)


def _warn_caller(reports: list[tuple[int, ctypes.Structure]]) -> None:
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and Path(frame.f_code.co_filename).parent == _FOLDER:
        level, frame = level + 1, frame.f_back
    for code, report in {report.message: (code, report) for code, report in reports}.values():  # each once
        warnings.warn(_described(FrustaWarning, _word("FR_WARNING_", code), report), stacklevel=level)


_contexts: "weakref.WeakValueDictionary[tuple[int, Limits | None], Handle]" = weakref.WeakValueDictionary()


@functools.lru_cache(maxsize=4)  # so that the threads are still there for the next scene
def context(threads: int, limits: Limits | None) -> Handle:
    """Scenes with the same limits share worker threads. 0 asks for the default number."""
    made = _contexts.get((threads, limits))
    if made is None:
        given = {name: int(value) for name, value in vars(limits or Limits()).items() if value}
        desc = _abi.fr_context_desc(thread_count=threads, on_report=_on_report, limits=_abi.fr_limits(**given))
        desc.should_cancel = _interrupts.should_cancel
        made = _contexts[threads, limits] = Handle(c.fr_context_create, c.fr_context_destroy, ctypes.byref(desc))
    return made


# ---- Threads and fork ------------------------------------------------------------------------------------------------

# A fork waits for the calls in progress, which the child would otherwise find half done for ever. Meanwhile it keeps
# the gate shut, so that a busy thread cannot starve it.
_gate = threading.RLock()
_guards: "weakref.WeakSet[Guard]" = weakref.WeakSet()
_held_for_fork: list["Guard"] = []


class Guard:
    """Lets one thread at a time into the C library, and gives its warnings as it leaves. Never enter two at once."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        with _gate:
            _guards.add(self)

    def __enter__(self) -> None:
        with _gate:
            pass
        self.lock.acquire()

    def __exit__(self, failed: type[BaseException] | None, *_: object) -> None:
        self.lock.release()
        reports, _pending.reports = _pending.reports, []
        if raised := _interrupts.take():  # in a call that was too near its end to fail
            raise raised
        if reports and not failed:
            _warn_caller(reports)


def _before_fork() -> None:
    _gate.acquire()
    for guard in list(_guards):
        guard.lock.acquire()
        _held_for_fork.append(guard)


def _after_fork() -> None:
    while _held_for_fork:
        _held_for_fork.pop().lock.release()
    _gate.release()


if sys.platform != "win32":
    os.register_at_fork(before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork)
