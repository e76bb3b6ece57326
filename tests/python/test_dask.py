"""The Dask example, on real schedulers and workers that listen on loopback alone."""

import contextlib
import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from solids import ROOT, VERTICES, Hits, assert_matches, moved, ray_cast, rigid, write_obj

EXAMPLE = [sys.executable, ROOT / "examples/dask_dataset.py", "--views", "2", "--size", "64", "models"]
PRIVATE = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", "at.json"]
BOXES = {f"shelf{seed % 2}/box{seed}.obj": moved(VERTICES, rigid(seed)) for seed in range(12)}

# Workers run one of these first. Together they make sure that the victim dies with work both done and in hand.
WRAPPER = """
import itertools, pathlib, time, frusta
render, calls, stalled = frusta.Scene.render, itertools.count(1), pathlib.Path("stalled")
def wrapped(*arguments, **options):
    {}
    return render(*arguments, **options)
def dask_setup(worker):
    frusta.Scene.render = wrapped
"""
VICTIM = WRAPPER.format("if next(calls) == 3: stalled.touch(); time.sleep(600)")
SURVIVOR = WRAPPER.format("while not stalled.exists(): time.sleep(0.01)")


def files(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def run(*arguments):
    return subprocess.run([*EXAMPLE, *arguments], capture_output=True, text=True, timeout=90, check=False)


@pytest.fixture
def alone(folder, monkeypatch):
    monkeypatch.setenv("DASK_TEMPORARY_DIRECTORY", str(Path.cwd()))
    for name, vertices in BOXES.items():
        Path("models", name).parent.mkdir(parents=True, exist_ok=True)
        write_obj(Path("models", name), vertices)
    result = run("alone", "--workers", "0")
    assert result.returncode == 0, result.stderr
    assert set(files("alone")) == {f"{name}.npz" for name in BOXES}
    return files("alone")


def wait_for(name, processes):
    deadline = time.monotonic() + 90
    while not Path(name).exists():
        assert time.monotonic() < deadline
        assert all(process.poll() is None for process in processes)
        time.sleep(0.02)


def test_losing_a_worker_changes_no_byte(alone):
    with contextlib.ExitStack() as stack:

        def start(*command):
            process = stack.enter_context(subprocess.Popen(command))
            stack.callback(process.kill)
            return process

        def start_worker(name, script):
            Path(f"{name}.py").write_text(script)
            flags = ["--no-nanny", "--nthreads", "1", "--preload", f"{name}.py"]
            return start(sys.executable, "-m", "distributed.cli.dask_worker", *PRIVATE, *flags)

        scheduler = start(sys.executable, "-m", "distributed.cli.dask_scheduler", *PRIVATE, "--port", "0")
        victim, survivor = start_worker("victim", VICTIM), start_worker("survivor", SURVIVOR)
        wait_for("at.json", [scheduler])
        while not (text := Path("at.json").read_text()).endswith("}"):
            time.sleep(0.02)
        example = start(*EXAMPLE, "cluster", "--scheduler", json.loads(text)["address"])
        wait_for("stalled", [scheduler, victim, survivor, example])
        victim.kill()
        assert example.wait(90) == 0
    assert files("cluster") == alone

    for name, vertices in BOXES.items():
        with np.load(f"cluster/{name}.npz") as views:
            hits = ray_cast({1: vertices}, views["world_to_camera"][1], views["K"][1], (64, 64))
            assert_matches(Hits(views["depth"][1], views["ids"][1], None, None), hits, ["depth", "ids"])


def test_a_local_cluster_goes_on_past_a_damaged_model(alone):
    Path("models/damaged.obj").write_text("f 1 2 3\n")
    result = run("cluster", "--workers", "1")
    assert (result.returncode, result.stdout) == (1, "rendered 12, skipped 0, failed 1\n"), result.stderr
    assert "damaged.obj" in result.stderr
    assert files("cluster") == alone
    assert run("cluster", "--workers", "0").stdout == "rendered 0, skipped 12, failed 1\n"
