"""The models of a scene, and where each is put."""

from ctypes import byref
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _abi, _values
from ._library import Guard, Handle, c, call
from ._values import Array

LARGEST_FLOAT = float(np.finfo(np.float32).max)


class Placement(NamedTuple):
    id: int | None
    pose: Array
    scale: Array
    visible: bool = True


def checked_placement(id: int | None, pose: ArrayLike | None, scale: ArrayLike) -> Placement:
    return Placement(_id(id), _pose(pose), _scale(scale))


class Contents:
    """What a scene and its models share. It refers to neither, so its memory is freed as soon as they are dropped."""

    def __init__(self, context: object) -> None:
        self.guard = Guard()
        self.scene = Handle(c.fr_scene_create, c.fr_scene_destroy, context)
        self.placements: dict[range, Placement] = {}  # of each model's run of objects

    def object_count(self) -> int:
        return int(c.fr_scene_summarize(self.scene).objects)

    def place(self, objects: range, placement: Placement) -> None:
        columns = np.ascontiguousarray((placement.pose * np.append(placement.scale, 1)).T)
        desc = _abi.fr_placement_desc(columns.ctypes.data, placement.id or 0, not placement.visible)
        call(c.fr_scene_place_objects, self.scene, objects.start, len(objects), byref(desc))
        self.placements[objects] = placement

    def make_model(self, first: int, placement: Placement) -> "Model":
        """Of the objects from `first` on. They cannot be taken out, so they stay hidden if they cannot be placed."""
        objects = range(first, self.object_count())
        call(c.fr_scene_place_objects, self.scene, first, len(objects), byref(_abi.fr_placement_desc(hidden=True)))
        self.place(objects, placement)
        return Model(self, objects)


@dataclass(repr=False, unsafe_hash=True)
class Model:
    """A file or a mesh in a scene, from `Scene.add`. Setting a property changes the next frame, and reloads nothing."""

    __slots__ = ("_contents", "_objects")  # so that a misspelt property is an error
    _contents: Contents
    _objects: range

    @property
    def id(self) -> int | None:
        """What the `ids` output shows for all of it. With None, each of its objects shows its own number."""
        return self._placement.id

    @id.setter
    def id(self, value: int | None) -> None:
        self._change(id=_id(value))

    # The next two give arrays and take any array-like, but both halves of a property must have one type.
    @property
    def pose(self) -> Any:  # noqa: ANN401
        """The 4 x 4 matrix from the model to the world, for column vectors. It applies after `scale`."""
        return self._placement.pose

    @pose.setter
    def pose(self, value: ArrayLike) -> None:
        self._change(pose=_pose(value))

    @property
    def scale(self) -> Any:  # noqa: ANN401
        """A factor for each of the model's axes. One number sets all three."""
        return self._placement.scale

    @scale.setter
    def scale(self, value: ArrayLike) -> None:
        self._change(scale=_scale(value))

    @property
    def visible(self) -> bool:
        return self._placement.visible

    @visible.setter
    def visible(self, value: bool) -> None:
        self._change(visible=bool(value))

    def instance(
        self, *, id: int | None = None, pose: ArrayLike | None = None, scale: ArrayLike | None = None
    ) -> "Model":
        """Adds another model on the same meshes. By default it has this one's pose and scale, and no id."""
        placement = checked_placement(id, self.pose if pose is None else pose, self.scale if scale is None else scale)
        contents = self._contents
        with contents.guard:
            first = contents.object_count()
            call(c.fr_scene_instance_objects, contents.scene, self._objects.start, len(self._objects))
            return contents.make_model(first, placement)

    def __repr__(self) -> str:
        return f"<frusta.Model id={self.id} visible={self.visible}>"

    @property
    def _placement(self) -> Placement:
        return self._contents.placements[self._objects]

    def _change(self, **changes: Any) -> None:  # noqa: ANN401
        with self._contents.guard:
            self._contents.place(self._objects, self._placement._replace(**changes))


def _id(value: int | None) -> int | None:
    return None if value is None else _values.integer("id", value, 1, _abi.FR_MAX_ID)


def _pose(value: ArrayLike | None) -> Array:
    pose = np.eye(4)
    if value is not None:
        given = _values.array("pose", value, (4, 4), (3, 4))
        _values.check_last_rows("pose", given[3:])
        pose[:3] = given[:3]
    return _frozen("pose", pose)


def _scale(value: ArrayLike) -> Array:
    return _frozen("scale", _values.array("scale", value, (), (3,)) * np.ones(3))


def _frozen(name: str, value: Array) -> Array:
    """C would not see a change made in place."""
    if not np.abs(value).max() <= LARGEST_FLOAT:
        raise ValueError(f"{name} is not finite, or is past the range of a float")
    value.flags.writeable = False
    return value
