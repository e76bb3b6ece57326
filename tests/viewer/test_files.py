"""Files that change, break, or are dropped on the window."""

from pathlib import Path

import numpy as np
from drop import drop
from program import fails
from shapes import BOX, SQUARE, write, write_box, write_box_as_stl
from window import SIZE

BROKEN = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n"
PROBLEM_PANEL = (0x7A, 0x1C, 0x1C)


def shows_a_problem(window):
    return (window.screen() == PROBLEM_PANEL).all(-1).any()


def replace(path, text):
    """As an editor does."""
    write(Path("draft"), text).replace(path)


def test_a_changed_file_is_reloaded_under_the_same_camera(view, box):
    window = view(box)
    window.press("Left")
    camera = window.checked_view()
    old = camera.picture()
    write_box(box, BOX / 2)
    new = camera.picture()
    assert (new != old).any()
    window.wait_for(lambda: np.array_equal(window.screen()[:200], new[:200]))
    assert window.checked_view() == camera


def test_a_failed_reload_leaves_the_last_good_scene_and_says_why(view, box):
    window = view(box)
    camera = window.checked_view()
    good = camera.picture()
    for damage, words in ((lambda: replace(box, BROKEN), "box.obj: line 4"), (box.unlink, "No such file")):
        damage()
        window.wait_for(lambda: shows_a_problem(window))
        assert words in window.errors().splitlines()[-1]
        assert np.array_equal(window.screen()[:200], good[:200])
        window.press("Escape")
        window.wait_for_picture(good)

    replace(box, BROKEN)
    window.wait_for(lambda: shows_a_problem(window))
    write_box(Path("mended"), BOX / 2).replace(box)
    window.wait_for(lambda: not shows_a_problem(window))
    assert window.checked_view() == camera
    assert window.errors().count("\n") == 3  # each failure once


def test_a_library_that_arrives_or_changes_is_read(view, box):
    write(box, f"mtllib paint.mtl\nusemtl paint\n{box.read_text()}")
    window = view(f"{box} --shading unlit")
    replace("paint.mtl", "newmtl paint\nKd 1 0 0\n")
    window.wait_for(lambda: tuple(window.screen()[SIZE[1] // 2, SIZE[0] // 2]) == (255, 0, 0))
    replace("paint.mtl", "newmtl paint\nKd 0 0 1\n")
    window.wait_for(lambda: tuple(window.screen()[SIZE[1] // 2, SIZE[0] // 2]) == (0, 0, 255))


def test_standard_input_is_read_once(view, box):
    with box.open() as model:
        window = view("-", stdin=model)
    window.press("r")
    camera = window.view()
    camera.arguments = camera.arguments.replace("-", str(box), 1)
    window.press("Escape")
    window.wait_for_picture(camera.picture())
    assert window.errors() == ""


def test_dropped_files_replace_the_scene_and_are_framed(view, box):
    window = view(f"{box} --eye 0,0,9 --target 0,0,0 --far 20")
    far_away = BOX * 100 + 5000
    drop(window, write_box_as_stl(Path("big one.stl"), far_away), write_box(Path("two.obj"), far_away + 90))
    window.wait_for(lambda: window.title().startswith("big one.stl and 1 more - "))
    camera = window.checked_view()
    assert camera.flag("up") == "0,0,1"
    assert (abs(camera.vector("target") - 5060) < 100).all()

    drop(window, write("broken.obj", BROKEN))
    window.wait_for(lambda: shows_a_problem(window))
    assert "broken.obj: line 4" in window.errors()
    assert window.checked_view() == camera

    replace("two.obj", BROKEN)
    window.wait_for(lambda: "two.obj: line 4" in window.errors())


def test_a_bad_file_at_the_start_is_an_error(view):
    fails(f"view {write('broken.obj', BROKEN)}", 1, "broken.obj: line 4")


def test_a_frame_past_the_limit_on_overdraw_is_a_problem_until_the_file_is_mended(view, box):
    window = view(f"{box} --view front --max-overdraw 2")
    replace(box, SQUARE + "f 1 2 3 4\n" * 9999)
    window.wait_for(lambda: shows_a_problem(window))
    window.press("Left")
    write_box(Path("mended"), BOX).replace(box)
    window.wait_for(lambda: not shows_a_problem(window))
    window.checked_view()
    assert window.errors().count("\n") == window.errors().count("--max-overdraw") == 1


def test_saving_follows_no_link_of_its_own_choosing(view, box):
    Path("box-0000.png").symlink_to("absent")
    window = view(box)
    window.press("p")
    window.wait_for(Path("box-0001.png").exists)
    assert not Path("absent").exists()


def test_saving_spares_what_the_model_names(view, box):
    write(box, f"mtllib paint.mtl\n{box.read_text()}")
    write("paint.mtl", "newmtl spare\nmap_Ks shine.png\n")
    window = view(f"{box} -o {write('shine.png', 'kept')}")
    window.press("p")
    window.wait_for(lambda: "would overwrite the input" in window.errors())
    assert Path("shine.png").read_text() == "kept"
