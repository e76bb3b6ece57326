"""Compares a packed program with the ordinary one."""

import io
import json
from functools import partial

from oblongs import OBLONGS
from PIL import Image, ImageSequence
from renders import made_by_both, model
from shapes import write
from step_files import Step


def step():
    file = Step()
    file.product("tube", file.tube(2, 1, 3).solid)
    return [file.write()]


def oblong(extension):
    return [write(f"a.{extension}", OBLONGS[extension][0])]


CONVERTED = {"step": partial(model, step)} | {name: partial(model, oblong, name) for name in ("fbx", "dae", "3ds")}


def content(name, data):
    """Its bytes, unless they depend on a library's release: libwebp's packing, or how many digits Jansson writes."""
    if name.endswith(".webp"):
        return [frame.convert("RGBA").tobytes() for frame in ImageSequence.Iterator(Image.open(io.BytesIO(data)))]
    return json.loads(data) if name.endswith(".json") else data


def check_same(program, render):
    both = made_by_both(program, render)
    ordinary, packed = ({name: content(name, data) for name, data in files.items()} for files in both)
    assert ordinary == packed
