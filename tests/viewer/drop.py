"""Dropping files on a window as a file manager does, with the source's side of the XDND protocol."""

import ctypes
from ctypes import c_char_p, c_int, c_long, c_void_p
from pathlib import Path

VERSION = 5
SELECTION_REQUEST, SELECTION_NOTIFY, CLIENT_MESSAGE = 30, 31, 33


class Event(ctypes.Structure):
    """An XEvent: the fields that every kind begins with, and then the kind's own, each in a long."""

    _fields_ = (("type", c_int), ("serial", c_long), ("sent", c_int), ("display", c_void_p), ("fields", c_long * 20))


class Connection:
    """Xlib's functions, with the display filled in."""

    def __init__(self):
        self.library = ctypes.CDLL("libX11.so.6")
        self.library.XOpenDisplay.restype = c_void_p
        self.display = c_void_p(self.library.XOpenDisplay(None))
        assert self.display

    def call(self, name, *arguments):
        widened = [c_long(value) if isinstance(value, int) else value for value in arguments]
        return getattr(self.library, name)(self.display, *widened)

    def atom(self, name):
        return self.call("XInternAtom", c_char_p(name.encode()), False)

    def send(self, window, kind, *fields):
        event = Event(kind, fields=(c_long * 20)(window, *fields))
        assert self.call("XSendEvent", window, False, 0, ctypes.byref(event))
        self.call("XFlush")

    def receive(self, kind):
        event = Event()
        return event.fields if self.call("XCheckTypedEvent", kind, ctypes.byref(event)) else None


def drop(window, *names):
    x = Connection()
    source = x.call("XCreateSimpleWindow", x.call("XDefaultRootWindow"), 0, 0, 1, 1, 0, 0, 0)
    x.call("XSetSelectionOwner", x.atom("XdndSelection"), source, 0)

    def say(message, *data):
        x.send(window.id, CLIENT_MESSAGE, x.atom(message), 32, source, *data)

    def wait_to_hear(message):
        assert window.wait_for(lambda: x.receive(CLIENT_MESSAGE))[1] == x.atom(message)

    say("XdndEnter", VERSION << 24, x.atom("text/uri-list"))
    say("XdndPosition", 0, 10 << 16 | 10, 0, x.atom("XdndActionCopy"))
    wait_to_hear("XdndStatus")
    say("XdndDrop")
    _, requestor, selection, target, destination, time = window.wait_for(lambda: x.receive(SELECTION_REQUEST))[:6]
    uris = "".join(f"{Path(name).resolve().as_uri()}\r\n" for name in names).encode()
    x.call("XChangeProperty", requestor, destination, target, 8, 0, c_char_p(uris), len(uris))
    x.send(requestor, SELECTION_NOTIFY, selection, target, destination, time)
    wait_to_hear("XdndFinished")
    x.call("XCloseDisplay")
