"""What files may ask for."""

import dataclasses

from . import _values


@dataclasses.dataclass(frozen=True, kw_only=True)
class Limits:
    """As the `--max-` flags of `frusta render`, with sizes in bytes. None leaves the default.

    Scenes with equal limits and threads count their memory together.
    """

    file_size: int | None = None
    triangles: int | None = None
    objects: int | None = None
    nesting: int | None = None
    texture_size: int | None = None
    expansion: int | None = None
    memory: int | None = None
    overdraw: int | None = None

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is not None:
                _values.integer(name, value, 1, 2**64 - 1)
