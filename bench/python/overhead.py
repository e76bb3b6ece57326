"""Times a 640x480 depth frame through the Python package, beside the same frame in C: overhead.py BENCH_DEPTH_IN_C

Python makes a camera and gets a new array for every frame, while C reuses one image.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from workloads import Array, knot, write_ply

import frusta

K = np.array([[580, 0, 319.5], [0, 580, 239.5], [0, 0, 1]])
SIZE = (640, 480)
FRAMES = 100
ROUNDS = 21
KNOTS = [(40, 10), (300, 50), (1000, 100)]


def turntable() -> Array:
    angles = np.arange(FRAMES) * 2 * np.pi / FRAMES
    turns = zip(np.cos(angles), np.sin(angles), strict=True)
    return np.array([[[c, 0, s, 0], [0, 1, 0, 0], [-s, 0, c, 12], [0, 0, 0, 1]] for c, s in turns])


def one_by_one(scene: frusta.Scene, poses: Array) -> Array:
    for pose in poses:
        depth = scene.render(frusta.Camera.opencv(K, pose, size=SIZE), outputs=("depth",)).depth
    return depth


def compare(program: str, folder: Path, rings: int, sides: int) -> None:
    model, pose_file, last = folder / "knot.ply", folder / "poses", folder / "last.npy"
    write_ply(model, knot(rings, sides))
    poses = turntable()
    poses.tofile(pose_file)
    scene = frusta.load(model)
    in_c, in_python = [], []
    for _ in range(ROUNDS):
        in_c.append(float(subprocess.check_output([program, model, pose_file, last])))
        one_by_one(scene, poses)
        start = time.perf_counter()
        depth = one_by_one(scene, poses)
        in_python.append(time.perf_counter() - start)
        if not np.array_equal(depth, np.load(last)):
            sys.exit("C and Python drew different frames")
    ratio = statistics.median(python / c for python, c in zip(in_python, in_c, strict=True))
    c, python = (statistics.median(times) / FRAMES * 1000 for times in (in_c, in_python))
    print(f"{2 * rings * sides:>6} triangles   C {c:.3f} ms   Python {python:.3f} ms   {ratio - 1:+.1%}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for shape in KNOTS:
            compare(sys.argv[1], Path(scratch), *shape)
