"""Ctrl-C, timeouts, and what else keeps a stranger's file harmless."""

import os
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from solids import FACES, VERTICES

import frusta

SQUARE = [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]
LAYERS = np.tile([[0, 1, 2], [0, 2, 3]], (500_000, 1))  # many minutes' work
FRONT = frusta.Camera.auto("front", ortho="auto", margin=0)
SMALL = frusta.Camera.auto(size=(40, 30))


def endless_frame(threads):
    scene = frusta.load(SQUARE, LAYERS, threads=threads, limits=frusta.Limits(overdraw=10**9))
    return scene, lambda **keywords: scene.render(FRONT, **keywords)


def endless_load(threads):
    os.mkfifo("slow.obj")
    scene = frusta.load(SQUARE, LAYERS[:2], threads=threads)
    return scene, lambda **keywords: scene.add("slow.obj", **keywords)


def assert_still_works(scene):
    assert len(scene.models) == 1
    scene.models[0].visible = False
    scene.add(VERTICES, FACES)
    np.testing.assert_array_equal(scene.render(SMALL).color, frusta.load(VERTICES, FACES).render(SMALL).color)


@pytest.fixture
def send():
    timers = []
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)

    def later(number):
        timers.append(threading.Timer(0.4, os.kill, (os.getpid(), number)))
        timers[-1].start()

    yield later
    for timer in timers:
        timer.join()
    signal.signal(signal.SIGINT, earlier)


@pytest.mark.parametrize("endless", [endless_frame, endless_load])
@pytest.mark.parametrize("threads", [1, 3])
def test_ctrl_c_and_a_timeout_each_end_a_call(endless, threads, send):
    scene, call = endless(threads)
    send(signal.SIGINT)
    with pytest.raises(KeyboardInterrupt):
        call()
    with pytest.raises(TimeoutError, match="raise timeout"):
        call(timeout=0.2)
    assert_still_works(scene)


def test_a_handler_that_raises_nothing_ends_nothing(send):
    os.mkfifo("slow.obj")
    feeder = threading.Thread(target=Path("slow.obj").write_text, args=["v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"])
    earlier = signal.signal(signal.SIGUSR1, lambda *_: feeder.start())
    send(signal.SIGUSR1)
    assert "triangles=1" in repr(frusta.load("slow.obj"))
    signal.signal(signal.SIGUSR1, earlier)


def test_one_threads_timeout_leaves_the_others_that_share_its_workers():
    limits = frusta.Limits(overdraw=10**9)
    _, call = endless_frame(3)
    scene = frusta.load(VERTICES, FACES, threads=3, limits=limits)
    expected = scene.render().color
    with ThreadPoolExecutor() as pool:
        other = pool.submit(call, timeout=0.5)
        while not other.done():
            np.testing.assert_array_equal(scene.render().color, expected)
    assert isinstance(other.exception(), TimeoutError)


def test_overdraw_is_limited_by_default():
    with pytest.raises(ValueError, match=r"more than 1000 fragments for each pixel; raise limits\.overdraw"):
        frusta.load(SQUARE, LAYERS).render(FRONT)


def test_a_model_names_only_files_in_its_folder_and_saving_spares_them():
    Path("in").mkdir()
    for name in ("green.png", "in/shine.png"):
        Image.new("RGB", (1, 1), (0, 255, 0)).save(name)
    Path("in/m.mtl").write_text("newmtl m\nmap_Kd ../green.png\nmap_Ks shine.png\n")
    Path("in/m.obj").write_text("mtllib m.mtl\nusemtl m\nv -9 -9 0\nv 9 -9 0\nv 0 9 0\nvt 0 0\nf 1/1 2/1 3/1\n")
    camera = frusta.Camera.look_at((0, 0, 1), (0, 0, 0), size=(2, 2))
    assert (frusta.load("in/m.obj", confine=".").render(camera, shading="unlit").color == (0, 255, 0, 255)).all()
    with pytest.warns(frusta.FrustaWarning, match="outside the model's folder.*confine="):
        frame = frusta.load("in/m.obj").render(camera, shading="unlit")
    assert (frame.color == 255).all()

    for name in ("green.png", "in/shine.png"):
        with pytest.raises(FileExistsError, match="would overwrite the input"):
            pickle.loads(pickle.dumps(frame)).save(name)
        assert Image.open(name).size == (1, 1)
    for _ in range(2):
        frame.save("in/m.png")
