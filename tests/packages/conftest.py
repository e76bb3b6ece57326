"""What users get from the build in $FRUSTA_BUILD, outside the checkout."""

import os
import shutil
from pathlib import Path

import pytest
from user import CMAKE, run, write_project


@pytest.fixture(scope="session")
def deb(tmp_path_factory):
    if not shutil.which("dpkg-shlibdeps"):
        pytest.skip("no dpkg-shlibdeps")
    folder = tmp_path_factory.mktemp("deb")
    cpack = Path(shutil.which(CMAKE)).with_name("cpack")
    config = Path(os.environ["FRUSTA_BUILD"], "CPackConfig.cmake").resolve()
    # For Makefiles CPack would first run make, in a folder that other tests are using. For Ninja it runs nothing.
    run(cpack, "--config", config, "-D", "CPACK_CMAKE_GENERATOR=Ninja", "-B", folder, cwd=folder)
    (package,) = folder.glob("*.deb")
    return package


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """Moved after it is installed, so that no file can rely on where that was."""
    folder = tmp_path_factory.mktemp("installed")
    run(CMAKE, "--install", os.environ["FRUSTA_BUILD"], "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture
def project(tmp_path):
    write_project(tmp_path)
    return tmp_path
