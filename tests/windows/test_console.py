"""The program in a console, which Wine makes of a terminal."""

import os
import pty
import select
import subprocess
import time
from pathlib import Path

from program import command
from shapes import BOX, write_box


def test_progress_is_shown_and_ctrl_c_leaves_only_whole_frames():
    write_box("box.obj", BOX)
    Path("out").mkdir()
    line = "render box.obj --size 200x200 --turntable 5000 -o out/{frame}.png --depth out/{frame}.npy --threads 2"
    screen, terminal = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    shown, deadline = b"", time.monotonic() + 60
    with subprocess.Popen(["setsid", "--ctty", *command(line)], **streams) as process:
        try:
            while b"left" not in shown:
                assert select.select([screen], [], [], max(deadline - time.monotonic(), 0))[0], shown
                shown += os.read(screen, 4096)
            os.write(screen, b"\x03")
            while process.poll() is None and time.monotonic() < deadline:
                if select.select([screen], [], [], 0.1)[0]:
                    os.read(screen, 4096)
            assert process.poll() == 0xC000013A % 256  # STATUS_CONTROL_C_EXIT
        finally:
            process.kill()
    left = sorted(path.name for path in Path("out").iterdir())
    assert left
    assert left == [f"{i:04}.{kind}" for i in range(len(left) // 2) for kind in ("npy", "png")]
