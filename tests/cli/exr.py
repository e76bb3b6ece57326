"""Reads OpenEXR files of floats in ZIP blocks, by "OpenEXR File Layout" and apart from the program's library."""

import io
import struct
import zlib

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
