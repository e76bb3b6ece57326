"""Moving the camera and picking, against rays cast in double from the flags that the viewer prints."""

import re
from pathlib import Path

import numpy as np
import pytest
from program import BACKGROUND, margins
from shapes import BOX, unit, write, write_box, write_box_as_stl
from window import MIDDLE, RIGHT, SIZE, WHEEL_DOWN, WHEEL_UP, xdotool

lenses = pytest.mark.parametrize("lens", ["--fov 40", "--ortho auto"])
ON_THE_BOX = (215, 120)
CLOSE = 1e-3  # model units: about a tenth of a pixel


def picked(window):
    label, point = re.fullmatch(r"Object (.*) at (\S+)", window.next_line()).groups()
    return label, np.array(point.split(","), float)


def angles(view):
    """Of the eye, in degrees: counter-clockwise from +Z, and above the horizon."""
    x, y, z = -view.ahead
    return np.degrees([np.arctan2(x, z), np.arcsin(y)])


def test_dragging_orbits_the_target(view, box):
    window = view(f"{box} --view 0,0")
    before = window.checked_view()
    window.drag((200, 100), (150, 130))
    after = window.checked_view()
    # The model follows the mouse, at four radians to the window's height.
    assert angles(after) == pytest.approx(np.degrees([50, 30]) * 4 / SIZE[1], abs=1e-3)
    assert after.vector("target") == pytest.approx(before.vector("target"))
    assert after.distance == pytest.approx(before.distance, rel=1e-5)
    assert after.flag("up") == "0,1,0"

    window.press("Home Left Left Down")
    assert angles(window.view()) == pytest.approx([30, 15], abs=1e-3)


def test_orbiting_stops_at_the_pole_and_comes_back(view):
    window = view(f"{write_box_as_stl(Path('box.stl'), BOX)} --view front")
    window.drag((100, 10), (100, 260))
    above = window.checked_view()
    assert above.ahead == pytest.approx([0, 0, -1], abs=1e-5)
    assert above.vector("up") == pytest.approx([0, 1, 0])
    window.press("Up " * 6)
    assert window.view().ahead == pytest.approx([0, 1, 0], abs=1e-5)


@lenses
def test_panning_carries_the_point_under_the_cursor(view, box, lens):
    window = view(f"{box} {lens}")
    before = window.view()
    held = before.point_under(*ON_THE_BOX)
    window.drag(ON_THE_BOX, (90, 200), MIDDLE)
    assert window.checked_view().point_under(90, 200) == pytest.approx(held, abs=CLOSE)

    xdotool("keydown Shift_L")
    window.drag((90, 200), (300, 40))
    xdotool("keyup Shift_L")
    after = window.view()
    assert after.point_under(300, 40) == pytest.approx(held, abs=CLOSE)
    assert after.ahead == pytest.approx(before.ahead, abs=1e-5)


@lenses
def test_zooming_holds_the_point_under_the_cursor(view, box, lens):
    def pixel_width(view):
        x, y = ON_THE_BOX
        return np.linalg.norm(view.point_under(x + 1, y) - view.point_under(x, y))

    window = view(f"{box} {lens}")
    before = window.view()
    for button, notches, scale in ((WHEEL_UP, 12, 0.85**12), (WHEEL_DOWN, 15, 0.85**-3)):
        window.click(*ON_THE_BOX, button, notches)
        after = window.checked_view()
        assert after.point_under(*ON_THE_BOX) == pytest.approx(before.point_under(*ON_THE_BOX), abs=CLOSE)
        assert pixel_width(after) == pytest.approx(pixel_width(before) * scale, rel=1e-2)


def test_each_flight_key_goes_its_way(view, box):
    window = view(f"{box} --view 90,30")
    before = window.view()
    ahead, right, up = before.ahead, np.array([0, 0, -1]), np.array([0, 1, 0])
    for key, way in {"w": ahead, "s": -ahead, "d": right, "a": -right, "e": up, "q": -up}.items():
        window.press(key)
        after = window.view()
        assert unit(after.vector("eye") - before.vector("eye")) == pytest.approx(way, abs=1e-3)
        assert after.ahead == pytest.approx(ahead, abs=1e-5)
        before = after


def test_a_held_key_flies_on_until_it_is_released(view, box):
    window = view(box)
    start = window.view()
    xdotool("keydown s")
    window.wait_for(lambda: np.linalg.norm(window.view().vector("eye") - start.vector("eye")) > start.distance / 10)
    xdotool("keyup s")
    assert window.checked_view() == window.view()


def test_looking_around_leaves_the_eye_in_place(view, box):
    window = view(f"{box} --view front")
    before = window.view()
    window.drag((100, 100), (130, 80), RIGHT)
    after = window.checked_view()
    assert after.vector("eye") == pytest.approx(before.vector("eye"), abs=1e-5)
    assert after.ahead[0] > 0.05
    assert after.ahead[1] > 0.05


def test_the_turntable_turns_counter_clockwise_until_it_is_stopped(view, box):
    window = view(f"{box} --view 0,20 --turntable 100000")
    window.wait_for(lambda: angles(window.view())[0] > 0.01)
    window.press("space")
    stopped = window.checked_view()
    assert angles(stopped)[1] == pytest.approx(20, abs=1e-3)
    assert window.view() == stopped


def test_named_views_and_framing(view, box):
    window = view(box)
    for key, way in enumerate([(0, 0, -1), (0, 0, 1), (1, 0, 0), (-1, 0, 0), (0, -1, 0), (0, 1, 0)], 1):
        window.press(str(key))
        assert window.view().ahead == pytest.approx(way, abs=1e-5)

    window.press("1 Right Right Right Down Down")
    window.click(10, 10, WHEEL_UP, 20)
    window.press("f")
    framed = window.checked_view()
    assert angles(framed) == pytest.approx([-45, 30], abs=1e-3)
    assert margins((framed.picture() != BACKGROUND[:3]).any(-1)).min() == pytest.approx(0.05, abs=0.01)


@lenses
@pytest.mark.parametrize("origin", [(0, 0, 0), (500000, 4000000, 0)])
def test_a_click_picks_what_a_ray_meets(view, lens, origin):
    boxes = {"left": BOX + origin - (1.5, 0, 0), "right": BOX + origin + (1.5, 0, 0)}
    for name, box in boxes.items():
        path = write_box(Path(f"{name}.obj"), box)
        path.write_text(f"o {name}\n{path.read_text()}")
    window = view(f"left.obj right.obj --view 10,20 {lens}")
    camera = window.view()
    for number, (name, pixel) in enumerate({"left": (100, 130), "right": (250, 150)}.items(), 1):
        window.click(*pixel)
        label, point = picked(window)
        assert label == f"{number} {name}"
        assert point == pytest.approx(camera.point_under(*pixel, boxes[name]), rel=0, abs=CLOSE)
        window.wait_for(lambda x=pixel[0], y=pixel[1]: tuple(window.screen()[y, x]) == (0xFF, 0xC4, 0x40))

    window.click(0, 0)
    assert window.checked_view() == camera  # and the miss printed nothing before it


def test_a_click_beside_a_point_picks_it(view):
    cloud = write("cloud.obj", "v 0.505 0.245 -1\nv -0.995 -0.005 2\np 1 2\n")
    window = view(f"{cloud} --eye 0,0,5 --target 0,0,0 --ortho 2.7 --point-size 1")  # 100 pixels a unit
    window.click(180 + 50 + 3, 135 - 25 - 2)
    assert picked(window)[1] == pytest.approx([0.505, 0.245, -1], abs=CLOSE)
    window.click(180 - 100, 135 + 5)
    window.view()  # that was too far, and printed nothing


def test_a_double_click_orbits_about_the_point(view, box, monkeypatch):
    monkeypatch.setenv("SDL_MOUSE_DOUBLE_CLICK_TIME", "600000")
    window = view(box)
    before = window.view()
    x, y = ON_THE_BOX
    for pixel in ((x - 10, y), (x, y)):  # near each other, but two picks
        window.click(*pixel)
        assert picked(window)[1] == pytest.approx(before.point_under(*pixel), abs=CLOSE)
    window.click(x, y)
    after = window.checked_view()
    assert after.vector("target") == pytest.approx(before.point_under(x, y), abs=CLOSE)
    assert after.ahead == pytest.approx(before.ahead, abs=1e-5)
