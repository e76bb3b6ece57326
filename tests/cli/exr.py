"""Reads and writes the simplest OpenEXR files, by "OpenEXR File Layout" and apart from the program's library."""

import io
import struct
import zlib
from pathlib import Path

import numpy as np

ZIP, ROWS_PER_BLOCK, FLOAT = 3, 16, 2


def read_name(stream):
    return b"".join(iter(lambda: stream.read(1), b"\0")).decode()


def unpack(stream, layout):
    return struct.unpack(layout, stream.read(struct.calcsize(layout)))


def inflate(block):
    halves = np.cumsum(np.frombuffer(zlib.decompress(block), np.uint8) + np.uint8(128), dtype=np.uint8) + np.uint8(128)
    return halves.reshape(2, -1).T.tobytes()


def read_exr(data):
    """Each channel, by name."""
    stream = io.BytesIO(data)
    assert unpack(stream, "<ii") == (20000630, 2)
    header = {}
    while name := read_name(stream):
        read_name(stream)
        header[name] = io.BytesIO(stream.read(*unpack(stream, "<i")))
    assert unpack(header["compression"], "B") == (ZIP,)
    assert unpack(header["pixelAspectRatio"], "<f") == (1,)
    names = []
    while name := read_name(header["channels"]):
        assert unpack(header["channels"], "<i4xii") == (FLOAT, 1, 1)
        names.append(name)
    assert names == sorted(names)
    assert header["dataWindow"].getvalue() == header["displayWindow"].getvalue()
    _, _, right, bottom = unpack(header["dataWindow"], "<4i")
    rows = np.empty((bottom + 1, len(names), right + 1), np.float32)
    for offset in unpack(stream, f"<{bottom // ROWS_PER_BLOCK + 1}Q"):
        stream.seek(offset)
        y, size = unpack(stream, "<ii")
        block, stored = rows[y : y + ROWS_PER_BLOCK], stream.read(size)
        block.flat = np.frombuffer(stored if size == block.nbytes else inflate(stored), "<f4")
    return dict(zip(names, rows.transpose(1, 0, 2), strict=True))


def attribute(name, kind, value):
    return f"{name}\0{kind}\0".encode() + struct.pack("<I", len(value)) + value


def write_exr(path, channels, corner=(0, 0), display=None, extra=b""):
    """Uncompressed rows of arrays by name. An array smaller than the others is subsampled."""
    names = sorted(channels)
    height, width = max(plane.shape for plane in channels.values())
    steps = {name: width // channels[name].shape[1] for name in names}
    types = {name: ["uint32", "float16", "float32"].index(channels[name].dtype.name) for name in names}
    listed = b"".join(name.encode() + struct.pack("<xi4xii", types[name], steps[name], steps[name]) for name in names)
    window = (*corner, corner[0] + width - 1, corner[1] + height - 1)
    header = struct.pack("<ii", 20000630, 2) + attribute("channels", "chlist", listed + b"\0")
    header += attribute("compression", "compression", b"\0") + attribute("lineOrder", "lineOrder", b"\0")
    header += attribute("dataWindow", "box2i", struct.pack("<4i", *window))
    header += attribute("displayWindow", "box2i", struct.pack("<4i", *(display or window)))
    header += attribute("pixelAspectRatio", "float", struct.pack("<f", 1))
    header += attribute("screenWindowCenter", "v2f", bytes(8))
    header += attribute("screenWindowWidth", "float", struct.pack("<f", 1)) + extra + b"\0"
    rows = [b"".join(channels[n][y // steps[n]].tobytes() for n in names if y % steps[n] == 0) for y in range(height)]
    chunks = [struct.pack("<ii", corner[1] + y, len(row)) + row for y, row in enumerate(rows)]
    offsets = len(header) + 8 * height + np.cumsum([0, *map(len, chunks[:-1])])
    Path(path).write_bytes(header + offsets.astype("<u8").tobytes() + b"".join(chunks))
    return path
