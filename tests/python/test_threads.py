"""Several threads, and fork."""

import multiprocessing
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from solids import ALL, FACES, SIZE, VERTICES, K, assert_matches, assert_same, ray_cast, rigid, write_obj

import frusta
from frusta import Camera

CAMERAS = [Camera.opencv(K * [[4], [4], [1]], rigid(seed), (4 * SIZE[0], 4 * SIZE[1])) for seed in range(12)]


def test_a_call_lets_go_of_the_gil():
    """The library waits on a pipe, which only Python can fill."""
    text = Path(write_obj("box.obj")).read_text()
    os.mkfifo("pipe")

    def load():
        with ThreadPoolExecutor(1) as pool:
            loading = pool.submit(frusta.load, "pipe")
            Path("pipe").write_text(text)
            np.testing.assert_array_equal(loading.result().bounds, [VERTICES.min(0), VERTICES.max(0)])

    succeed_in_a_fork(load)


@pytest.mark.parametrize("shared", [True, False])
def test_threads_get_the_frames_of_one(shared):
    scene = frusta.load(VERTICES, FACES, threads=3)

    def draw(camera):
        own = scene if shared else frusta.load(VERTICES, FACES, threads=3)
        own.add(VERTICES + 1e4, FACES).visible = False  # so that the scene grows under the others
        return own.render(camera, ALL[1:], shading="unlit")

    with ThreadPoolExecutor(4) as pool:
        frames = list(pool.map(draw, CAMERAS))
    for frame, camera in zip(frames, CAMERAS, strict=True):
        alone = frusta.load(VERTICES, FACES, threads=1).render(camera, ALL[1:])
        np.testing.assert_allclose(frame.depth, alone.depth, rtol=1e-5)
        assert_same(frame, alone, ["ids", "face_ids"])


def succeed_in_a_fork(work):
    child = multiprocessing.get_context("fork").Process(target=work)
    child.start()
    child.join(60)
    child.kill()
    assert child.exitcode == 0


def test_a_child_can_use_a_scene_that_another_thread_was_drawing():
    scene = frusta.load(VERTICES, FACES, threads=3)
    expected = scene.render(CAMERAS[0], ALL)
    done = threading.Event()

    def keep_drawing():
        while not done.is_set():
            scene.render(CAMERAS[1], ALL)

    def check():
        assert_same(scene.render(CAMERAS[0], ALL), expected)
        assert_same(frusta.load(VERTICES, FACES, threads=3).render(CAMERAS[0], ALL), expected)
        assert len(list(Path("/proc/self/task").iterdir())) >= 3

    with ThreadPoolExecutor(1) as pool:
        drawing = pool.submit(keep_drawing)
        try:
            for _ in range(5):
                succeed_in_a_fork(check)
        finally:
            done.set()
        drawing.result()


@pytest.mark.skipif(os.environ.get("FRUSTA_HAS_VULKAN") == "0", reason="built without Vulkan")
def test_a_vulkan_scene_draws_in_its_own_process_alone():
    scenes = [frusta.load(VERTICES, FACES, device="vulkan")]
    camera = Camera.opencv(K, np.eye(4), SIZE)

    def draw():
        for seed in range(2):
            scenes[0].models[0].pose, scenes[0].models[0].id = rigid(seed), 5 + seed
            out = scenes[0].render(camera, ALL[1:])
            assert_matches(out, ray_cast({5 + seed: VERTICES}, rigid(seed)))

    def refuse():
        with pytest.raises(RuntimeError, match="fork"):
            scenes.pop().render(camera)

    draw()
    succeed_in_a_fork(refuse)
    draw()


def test_threads_end_with_the_last_scene_that_has_their_limits():
    def load(triangles):
        return frusta.load(VERTICES, FACES, threads=3, limits=frusta.Limits(triangles=triangles))

    def thread_count():
        return len(list(Path("/proc/self/task").iterdir()))

    kept = load(1000)
    expected = kept.render(CAMERAS[0], outputs=ALL)
    before = thread_count()
    for triangles in range(1001, 1051):
        load(triangles).render(CAMERAS[0], outputs=ALL)
    assert thread_count() <= before + 4 * 2
    assert_same(kept.render(CAMERAS[0], outputs=ALL), expected)
