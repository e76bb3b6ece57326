"""Renders models to NumPy arrays, with no GPU and no display.

>>> scene = frusta.load("part.glb")
>>> out = scene.render(frusta.Camera.opencv(K, world_to_camera, size=(640, 480)), outputs=("color", "depth", "ids"))
>>> out.depth

A Scene holds each Model that is added, and draws a Frame through a Camera. A Material replaces a model's own, and a
DirectionalLight, PointLight or SpotLight the studio's. explain says why a draw of your own shows nothing.
"""

from ._camera import Camera
from ._explain import Explanation, Finding, explain
from ._frame import Frame
from ._library import FrustaWarning
from ._lights import DirectionalLight, PointLight, SpotLight
from ._limits import Limits
from ._material import Material
from ._model import Model
from ._scene import Scene, load

__version__ = "0.2.0"
__all__ = [
    "Camera",
    "DirectionalLight",
    "Explanation",
    "Finding",
    "Frame",
    "FrustaWarning",
    "Limits",
    "Material",
    "Model",
    "PointLight",
    "Scene",
    "SpotLight",
    "explain",
    "load",
]

# So that help() and tracebacks name what is public.
for _name in __all__:
    globals()[_name].__module__ = __name__
