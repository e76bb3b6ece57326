"""Playing, pausing and choosing animations."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "gltf"))

from document import square, turn


def model():
    document = square()
    document.animation((0, "translation", "LINEAR", [0, 1000], [[0, 0, 0], [3, 0, 0]]))
    document.animation((0, "rotation", "LINEAR", [0, 1], [turn([0, 0, 1], 0), turn([0, 0, 1], 80)]), name="Spin")
    return document.save()


def test_the_first_animation_plays_until_it_is_paused(view):
    window = view(model())
    window.wait_for(lambda: float(window.view().flag("time")) > 0.05)
    window.press("k")
    paused = window.checked_view()
    assert paused.flag("animation") == "0"
    assert window.view() == paused


def test_a_time_pauses_it_and_keys_step_and_choose(view):
    window = view(f"{model()} --animation Spin --time 0.5")
    window.press("period period period comma")
    assert window.checked_view().flag("time") == "0.5667"
    window.press("n")
    assert window.checked_view().flag("animation") is None
