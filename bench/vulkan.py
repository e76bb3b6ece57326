"""Times `frusta render --device vulkan` beside the CPU on the same scenes, and checks that they draw the same.

    vulkan.py FRUSTA [WORKLOAD...]

A frame's time comes from outside, so it includes reading it back: the wall time of a turntable streamed to /dev/null,
less that of its first frame. $DEVICE chooses another device, such as vulkan:1.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

sys.dont_write_bytecode = True
from workloads import WORKLOADS  # noqa: E402

DEVICE = os.environ.get("DEVICE") or "vulkan"
ROUNDS, SECONDS_A_ROUND, FIRST_FRAMES = 3, 2.0, 4
MIN_PSNR, MIN_DEPTH_AGREEMENT = 35.0, 0.999
TARGET_WORKLOAD, TARGET_RATE = "dense", 1000  # frames a second, on a GPU


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def frame_seconds(render: list[str], output: str) -> float:
    """The turntable is lengthened until it outlasts any noise in the time to start."""
    turntable = [*render, output, "-", "--format", "raw", "--turntable"]

    def extra(frames: int) -> float:
        return seconds([*turntable, str(frames + 1)]) - seconds([*turntable, "1"])

    frames = FIRST_FRAMES
    while extra(frames) < SECONDS_A_ROUND / 2:
        frames *= 4
    return statistics.median(extra(frames) for _ in range(ROUNDS)) / frames


def likeness(ours: Path, theirs: Path) -> tuple[bool, str]:
    if ours.suffix == ".npy":
        share = float(np.isclose(np.load(ours), np.load(theirs), rtol=1e-4).mean())
        return share >= MIN_DEPTH_AGREEMENT, f"{share:.3%} of depths agree"
    a, b = (np.asarray(Image.open(path).convert("RGB"), float) for path in (ours, theirs))
    decibels = float(10 * np.log10(255**2 / max(np.mean((a - b) ** 2), 1e-9)))
    return decibels >= MIN_PSNR, f"PSNR {decibels:.1f} dB"


def measure(frusta: str, name: str, on_gpu: bool) -> bool:
    workload = WORKLOADS[name]
    output, suffix = ("--depth", ".npy") if name == "depth" else ("-o", ".png")
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, workload.file)
        workload.write(model)
        renders = [[frusta, "render", str(model), *workload.flags.split(), "--device", d] for d in (DEVICE, "cpu")]
        pictures = [Path(folder, side + suffix) for side in ("device", "cpu")]
        for render, picture in zip(renders, pictures, strict=True):
            seconds([*render, output, str(picture)])
        good, report = likeness(*pictures)
        report += "" if good else "  PICTURES DIFFER: the rate does not count"
        own, cpu = (frame_seconds(render, output) for render in renders)
    if on_gpu and name == TARGET_WORKLOAD and 1 / own < TARGET_RATE:
        good, report = False, f"{report}  BELOW THE TARGET of {TARGET_RATE}"
    print(
        f"{name:7} {1 / own:.1f} frames a second ({own * 1000:.2f} ms; CPU {cpu * 1000:.2f} ms), {report}", flush=True
    )
    return good


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    listed = subprocess.run([sys.argv[1], "devices"], stdout=subprocess.PIPE, text=True, check=False).stdout
    mark = "--device vulkan" if DEVICE == "vulkan" else DEVICE + " "
    chosen = next((line for line in listed.splitlines() if mark in line), None)
    if not chosen:
        sys.exit(f"there is no device {DEVICE}")
    print(chosen, flush=True)
    results = [measure(sys.argv[1], name, on_gpu=" GPU " in chosen) for name in sys.argv[2:] or WORKLOADS]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
