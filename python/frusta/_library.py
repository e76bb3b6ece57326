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

from . import _abi, _interrupts
from ._limits import Limits

_FOLDER = Path(__file__).parent

# A CDLL lets go of the GIL for every call.
c = ctypes.CDLL(str(_FOLDER / "libfrusta.so"))
for _name, (_result, *_parameters) in _abi.FUNCTIONS.items():
    getattr(c, _name).restype = _result
    getattr(c, _name).argtypes = _parameters


class FrustaWarning(UserWarning):
    """Something was left out of a model, or a frame shows nothing."""


def failure(error: ctypes.Structure) -> Exception:
    kinds: dict[int, type[Exception]] = {
        _abi.FR_ERROR_MEMORY: MemoryError,
        _abi.FR_ERROR_FILE: OSError,
        _abi.FR_ERROR_DEVICE: RuntimeError,
    }
    return kinds.get(error.status, ValueError)(error.message.decode(errors="replace"))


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
        self.messages: list[bytes] = []


_pending = _Pending()
# It only takes note: a filter may turn a warning into an exception, which cannot pass through C.
_on_warning = _abi.fr_warning_callback(lambda _, message: _pending.messages.append(message))


def _warn_caller(messages: list[bytes]) -> None:
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and Path(frame.f_code.co_filename).parent == _FOLDER:
        level, frame = level + 1, frame.f_back
    for message in dict.fromkeys(messages):
        warnings.warn(message.decode(errors="replace"), FrustaWarning, stacklevel=level)


_contexts: "weakref.WeakValueDictionary[tuple[int, Limits | None], Handle]" = weakref.WeakValueDictionary()


@functools.lru_cache(maxsize=4)  # so that the threads are still there for the next scene
def context(threads: int, limits: Limits | None) -> Handle:
    """Scenes with the same limits share worker threads. 0 asks for the default number."""
    made = _contexts.get((threads, limits))
    if made is None:
        given = {name: int(value) for name, value in vars(limits or Limits()).items() if value}
        desc = _abi.fr_context_desc(thread_count=threads, on_warning=_on_warning, limits=_abi.fr_limits(**given))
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
        messages, _pending.messages = _pending.messages, []
        if raised := _interrupts.take():  # in a call that was too near its end to fail
            raise raised
        if messages and not failed:
            _warn_caller(messages)


def _before_fork() -> None:
    _gate.acquire()
    for guard in list(_guards):
        guard.lock.acquire()
        _held_for_fork.append(guard)


def _after_fork() -> None:
    while _held_for_fork:
        _held_for_fork.pop().lock.release()
    _gate.release()


os.register_at_fork(before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork)
