"""Renders a folder of models into a data set, on a Dask cluster.

Each model becomes one .npz of colour, depth, normals, ids and cameras, from views that its name decides. So the bytes
are the same whichever worker draws it, and Dask is free to draw it again when a worker dies.
"""

import argparse
import contextlib
import io
import logging
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from dask.system import CPU_COUNT
from distributed import Client, KilledWorker, Nanny, Scheduler, SpecCluster, as_completed

import frusta

SUFFIXES = {".glb", ".gltf", ".obj", ".ply", ".stl"}

Result = tuple[str, bytes | Exception]  # a model's name, and its file or why there is none


def render_model(name: str, folder: Path, views: int, side: int) -> bytes | Exception:
    angles = np.random.default_rng(zlib.crc32(name.encode(errors="replace"))).uniform((0, -20), (360, 60), (views, 2))
    cameras = [frusta.Camera.auto((azimuth, elevation), (side, side)) for azimuth, elevation in angles]
    try:
        scene = frusta.load(folder / name, threads=1)  # Dask gives each core a model
        out = scene.render(
            cameras, ("color", "depth", "normals", "ids"), background="transparent", normal_space="world"
        )
    except (OSError, ValueError, MemoryError) as error:
        return error
    file = io.BytesIO()
    fields = ("color", "depth", "normals", "ids", "K", "world_to_camera")
    np.savez_compressed(file, **{field: getattr(out, field) for field in fields})
    return file.getvalue()


def in_this_process(names: list[str], options: argparse.Namespace) -> Iterator[Result]:
    for name in names:
        yield name, render_model(name, options.models, options.views, options.size)


def local_cluster(workers: int | None) -> SpecCluster:
    # Each process has a small HTTP server even with no dashboard, and LocalCluster opens the workers' to the network.
    private = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    worker = {"cls": Nanny, "options": private | {"nthreads": 1}}
    return SpecCluster(
        scheduler={"cls": Scheduler, "options": private | {"port": 0}},
        workers=dict.fromkeys(range(workers or CPU_COUNT), worker),
        silence_logs=logging.WARNING,
    )


def on_cluster(names: list[str], options: argparse.Namespace) -> Iterator[Result]:
    with contextlib.ExitStack() as stack:
        client = stack.enter_context(Client(options.scheduler or stack.enter_context(local_cluster(options.workers))))
        futures = client.map(
            render_model, names, folder=options.models, views=options.views, side=options.size, pure=False
        )
        # Only this holds the futures, so the cluster frees each result once it is here.
        waiting = dict(zip(futures, names, strict=True))
        del futures
        for future in as_completed(waiting):
            name = waiting.pop(future)
            try:
                yield name, future.result()
            except KilledWorker as error:  # several workers died on this one model
                yield name, error


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, help="a folder that every worker sees at the same path")
    parser.add_argument("output", type=Path, help="a folder on this machine; models already there are skipped")
    parser.add_argument("--views", type=int, default=8, help="for each model (default: 8)")
    parser.add_argument("--size", type=int, default=256, help="pixels a side (default: 256)")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--scheduler", metavar="ADDRESS", help="of a running cluster (default: start one here)")
    where.add_argument("--workers", type=int, help="in a cluster started here (default: one a core); 0 starts none")
    options = parser.parse_args()
    if not options.models.is_dir():
        parser.error(f"{options.models} is not a folder")
    if options.views < 1 or not 1 <= options.size <= 16384 or (options.workers or 0) < 0:
        parser.error("--views must be at least 1, --size from 1 to 16384, and --workers at least 0")
    options.models = options.models.resolve()
    return options


def main() -> int:
    options = parse_options()
    models = [path for path in options.models.rglob("*") if path.suffix.lower() in SUFFIXES and path.is_file()]
    if not models:
        sys.exit(f"{options.models} holds no glTF, OBJ, STL or PLY file")
    names = sorted(str(path.relative_to(options.models)) for path in models)
    names = [name for name in names if not (options.output / f"{name}.npz").exists()]
    failures = 0
    for name, result in (in_this_process if options.workers == 0 or not names else on_cluster)(names, options):
        if isinstance(result, Exception):
            print(result, file=sys.stderr)
            failures += 1
            continue
        partial = options.output / f"{name}.partial"
        partial.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(result)
        partial.replace(partial.with_suffix(".npz"))
    print(f"rendered {len(names) - failures}, skipped {len(models) - len(names)}, failed {failures}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
