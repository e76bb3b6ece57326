"""Times what one pass and many views in one call are for, through the Python package."""

import statistics
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from workloads import knot

import frusta

ROUNDS = 31
MEASURES = ("depth", "normals", "ids", "face_ids")


def ring(count: int, side: int) -> frusta.Camera:
    """Views from all round, which the knot fills."""
    angles = np.arange(count) * 2 * np.pi / count
    eyes = 12 * np.stack([np.sin(angles), np.full(count, 0.3), np.cos(angles)], axis=1)
    return frusta.Camera.look_at(eyes, (0, 0, 0), size=(side, side))


def load(rings: int, sides: int, threads: int | None = None) -> frusta.Scene:
    mesh = knot(rings, sides)
    return frusta.load(mesh["POSITION"], mesh["indices"], threads=threads)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def compare(name: str, views: int, first: Callable[[], object], second: Callable[[], object]) -> None:
    rounds = [(seconds(first), seconds(second)) for _ in range(1 + ROUNDS)][1:]
    times = [statistics.median(side) / views * 1000 for side in zip(*rounds, strict=True)]
    ratio = statistics.median(a / b for a, b in rounds)
    print(f"{name:66} {times[0]:.3f} / {times[1]:.3f} ms = {ratio:.2f}x", flush=True)


def repeat(count: int, draw: Callable[..., object], outputs: tuple[str, ...]) -> None:
    for _ in range(count):
        draw(outputs)


def main() -> None:
    scan, count = load(1000, 100), 50
    single = frusta.Camera.look_at((0, 3.6, 12), (0, 0, 0), size=(128, 128))
    ways: dict[str, Callable[..., object]] = {
        "a batch": partial(scan.render, ring(count, 128)),
        "one by one": partial(repeat, count, partial(scan.render, single)),
    }
    for way, draw in ways.items():
        for more, fewer in (MEASURES, "depth"), (("color", *MEASURES), "color"):
            name = f"200,000 triangles, {way}: {len(more)} outputs / {fewer}"
            compare(name, count, partial(draw, more), partial(draw, (fewer,)))
    one, two, count = load(50, 10, threads=1), load(50, 10, threads=2), 1000
    for outputs in ("color",), ("depth",), MEASURES:
        name = f"1,000 triangles, {' '.join(outputs)}: 1 thread / 2"
        compare(name, count, *(partial(scene.render, ring(count, 64), outputs) for scene in (one, two)))


if __name__ == "__main__":
    main()
