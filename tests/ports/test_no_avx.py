"""$FRUSTA_OTHER is the program on an emulated x86-64 with nothing past SSE3."""

import os
import shlex
import subprocess


def test_avx2_is_refused(tmp_path):
    (tmp_path / "a.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    command = [*shlex.split(os.environ["FRUSTA_OTHER"]), "render", "a.obj"]
    environment = os.environ | {"FRUSTA_ISA": "avx2"}
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)
    assert result.returncode == 2
    assert "avx2, which this CPU lacks; its best is portable" in result.stderr
