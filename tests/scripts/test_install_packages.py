"""The installer runs on a PATH that holds stand-ins for the system's tools, so nothing is really installed."""

import shutil
import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts/install-packages"


@pytest.fixture
def install(tmp_path):
    def run(*groups, missing="", user=0, without=()):
        stand_ins = {
            "id": f"echo {user}",
            "sudo": 'printf "sudo "; "$@"',
            "apt-get": 'echo "${DEBIAN_FRONTEND:+$DEBIAN_FRONTEND }apt-get $*"',
            "dpkg-query": f'case " {missing} " in *" $4 "*) echo not-installed ;; *) echo installed ;; esac',
        }
        for name in stand_ins.keys() - without:
            (tmp_path / name).write_text(f"#!/bin/sh\n{stand_ins[name]}\n")
            (tmp_path / name).chmod(0o755)
        for name in ("awk", "dirname", "env", "grep"):
            (tmp_path / name).symlink_to(shutil.which(name))
        return subprocess.run([SCRIPT, *groups], env={"PATH": tmp_path}, capture_output=True, text=True, check=False)

    return run


def test_nothing_is_done_when_nothing_is_missing(install):
    result = install("build", "test", user=1000)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


@pytest.mark.parametrize(("user", "prefix"), [(0, ""), (1000, "sudo ")])
def test_what_the_groups_lack_is_installed_after_an_update(install, user, prefix):
    result = install("build", "test", missing="cmake python3-pytest clang-tidy", user=user)
    assert result.returncode == 0
    update, installation = result.stdout.splitlines()
    assert update.startswith(f"{prefix}apt-get update")
    assert installation.startswith(f"{prefix}noninteractive apt-get install")
    assert " -y " in installation
    assert installation.endswith(" cmake python3-pytest")


def test_a_user_without_sudo_is_given_the_command(install):
    result = install("build", missing="cmake", user=1000, without=["sudo"])
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.endswith("apt-get install cmake\n")


def test_other_systems_get_a_list_and_go_on(install):
    result = install("test", without=["apt-get", "dpkg-query"])
    assert result.returncode == 0
    assert "libcmocka-dev" in result.stderr
    assert "clang-tidy" not in result.stderr
