"""A running viewer, driven as a user drives it: through the X server, the terminal and the screen."""

import os
import shlex
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import ImageGrab
from program import command, picture
from shapes import BOX, box_depth, rays, unit

SIZE = (360, 270)
PATIENCE = 120  # seconds; only a failing test waits this long
LEFT, MIDDLE, RIGHT, WHEEL_UP, WHEEL_DOWN = range(1, 6)


def xdotool(line):
    return subprocess.run(
        ["xdotool", *line.split()], stdout=subprocess.PIPE, text=True, check=True, timeout=PATIENCE
    ).stdout


@dataclass
class View:
    """The command that the viewer prints, and the geometry that it stands for."""

    arguments: str

    def flag(self, name, default=None):
        words = shlex.split(self.arguments)
        return words[words.index(f"--{name}") + 1] if f"--{name}" in words else default

    def vector(self, name):
        return np.array(self.flag(name).split(","), float)

    @property
    def ahead(self):
        return unit(self.vector("target") - self.vector("eye"))

    @property
    def distance(self):
        return np.linalg.norm(self.vector("target") - self.vector("eye"))

    def rays(self):
        size = [int(side) for side in self.flag("size").split("x")]
        pose = [self.vector(name) for name in ("eye", "target", "up")]
        return rays(size, *pose, fov=float(self.flag("fov", 30)), ortho=float(self.flag("ortho", 0)))

    def point_under(self, x, y, box=BOX):
        origins, directions = self.rays()
        depth = box_depth(origins, directions, box)[y, x]
        assert depth > 0
        return origins[y, x] + depth * directions[y, x]

    def picture(self):
        return picture(self.arguments)[..., :3]


class Window:
    def __init__(self, arguments, **options):
        self.lines_read = 0
        with Path("stdout").open("wb") as output, Path("stderr").open("wb") as errors:
            line = command(f"view --size {SIZE[0]}x{SIZE[1]} {arguments}")
            self.process = subprocess.Popen(line, stdout=output, stderr=errors, **options)

    def wait_for(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            assert self.process.poll() is None, self.errors()
            assert time.monotonic() < deadline, self.errors()
            time.sleep(0.01)
        return result

    def wait_until_shown(self):
        search = ["xdotool", "search", "--onlyvisible", "--name", " ms - Frusta$"]
        self.id = int(self.wait_for(lambda: subprocess.run(search, capture_output=True, check=False).stdout))
        xdotool(f"windowmove {self.id} 0 0 windowfocus --sync {self.id} mousemove 1 1")

    def quit(self):
        xdotool("key ctrl+q")
        assert self.process.wait(PATIENCE) == 0, self.errors()

    def kill(self):
        self.process.kill()
        self.process.wait()

    # ---- Input

    def press(self, keys):
        xdotool(f"key {keys}")

    def click(self, x, y, button=LEFT, times=1):
        xdotool(f"mousemove {x} {y}" + f" click --delay 1 {button}" * times)

    def drag(self, start, end, button=LEFT):
        moves = " ".join(f"mousemove {x} {y}" for x, y in np.linspace(start, end, 5).astype(int))
        xdotool(f"mousemove {start[0]} {start[1]} mousedown {button} {moves} mouseup {button}")

    # ---- Output

    def errors(self):
        return Path("stderr").read_text()

    def title(self):
        return xdotool(f"getwindowname {self.id}").strip()

    def next_line(self):
        lines = self.wait_for(lambda: Path("stdout").read_text().split("\n")[self.lines_read : -1])
        self.lines_read += 1
        return lines[0]

    def view(self):
        """Events are taken in order, so this also waits for all the input before it."""
        self.press("c")
        line = self.next_line()
        assert line.startswith("frusta render ")
        return View(line.removeprefix("frusta render "))

    def screen(self, size=SIZE):
        return np.asarray(ImageGrab.grab((0, 0, *size), xdisplay=os.environ["DISPLAY"])).astype(int)

    def wait_for_picture(self, expected):
        self.wait_for(lambda: np.array_equal(self.screen(expected.shape[1::-1]), expected))

    def checked_view(self):
        """The view, once the window has shown exactly what `frusta render` makes of it."""
        view = self.view()
        self.press("Escape")
        self.wait_for_picture(view.picture())
        return view
