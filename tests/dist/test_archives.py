"""The two archives, in roots that have none of the build's packages."""

import configparser
import re
import shlex
import tarfile
from pathlib import Path

import bare
import pytest
from comparing import CONVERTED, check_same
from PIL import Image
from renders import RENDERS
from user import CMAKE, SQUARE, check_core, check_exr, check_render, run, write_project


@pytest.fixture(scope="module")
def prefix(unpack, archives):
    return unpack(archives[0])


@pytest.fixture(scope="module")
def whole_prefix(unpack, archives):
    return unpack(*archives)


def test_the_root_is_bare_and_its_user_has_no_rights(root, home):
    assert not [path for name in ("png", "jpeg", "webp", "expat") for path in root.glob(f"**/lib{name}*.so*")]
    status = run(*bare.inside(root, home), "cat", "/proc/self/status")
    assert re.search(r"Uid:\s+1000", status)
    assert re.search(r"CapEff:\s+0+\n", status)


@pytest.mark.parametrize("name", RENDERS)
def test_it_writes_what_the_ordinary_build_does(root, home, prefix, name):
    check_same([*bare.inside(root, home), prefix / "bin/frusta"], RENDERS[name])


@pytest.mark.parametrize("name", CONVERTED)
def test_the_converters_are_found_when_unpacked_over_it(root, home, whole_prefix, name):
    check_same([*bare.inside(root, home), whole_prefix / "bin/frusta"], CONVERTED[name])


def test_without_them_the_error_says_where_they_are(root, home, prefix):
    result = bare.attempt(*bare.inside(root, home), prefix / "bin/frusta", "render", *CONVERTED["step"]().split())
    assert result.returncode == 1
    assert "frusta-converters" in result.stderr


def test_a_damaged_openexr_image_gives_one_line(root, home, prefix):
    arguments = RENDERS["read-zip-exr"]().split()
    Path("sky").write_bytes(Path("sky").read_bytes()[:-100])
    result = bare.attempt(*bare.inside(root, home), prefix / "bin/frusta", "render", *arguments)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "cut short" in result.stderr


def test_it_runs_through_a_link(root, home, prefix):
    Path("frusta").symlink_to(prefix / "bin/frusta")
    check_same([*bare.inside(root, home), "./frusta"], RENDERS["read-zip-exr"])


def test_the_viewer_loads(root, home, prefix):
    assert "Usage: frusta view" in run(*bare.inside(root, home), prefix / "bin/frusta", "view", "--help")


def test_programs_link_its_libraries_by_pkg_config_and_by_cmake(prefix, tmp_path):
    write_project(tmp_path)
    flags = shlex.split(run("pkg-config", "--cflags", "--libs", "frusta-io", PKG_CONFIG_LIBDIR=prefix / "lib/pkgconfig"))
    run("cc", "load_image.c", "-o", "load", *flags)
    check_exr(tmp_path / "load", tmp_path, LD_LIBRARY_PATH=prefix / "lib")

    run(CMAKE, "-S", ".", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", "-DFRUSTA_COMPONENTS=io")
    run(CMAKE, "--build", "build")
    check_core(tmp_path / "build/core")
    check_core(tmp_path / "build/core-static")
    check_render(tmp_path / "build/render", tmp_path)


def test_it_has_the_manual_and_the_licences(prefix, whole_prefix):
    assert {"frusta.1", "_frusta", "frusta.fish", "copyright"} <= {path.name for path in prefix.rglob("*")}
    licences = whole_prefix / "share/doc/frusta/licences"
    for name in ("assimp", "draco", "libjpeg-turbo", "libstb", "libstdcxx", "occt", "openexr", "openssl", "sdl2"):
        assert max(path.stat().st_size for path in licences.glob(f"{name}*/*")) > 500


def test_root_may_unpack_them_for_every_user(archives):
    for archive in archives:
        with tarfile.open(archive) as members:
            modes = {(member.uid, member.gid, member.mode) for member in members if not member.issym()}
        assert modes == {(0, 0, 0o644), (0, 0, 0o755)}


def thumbnail(root, usr_local, entry, model):
    """As gnome-desktop 43 runs a thumbnailer, in add_bwrap of gnome-desktop-thumbnail-script.c, with that root's /usr."""
    command = ["bwrap", "--ro-bind", root / "usr", "/usr", "--ro-bind", usr_local, "/usr/local"]
    command += ["--ro-bind-try", root / "etc/ld.so.cache", "/etc/ld.so.cache"]
    for name in ("bin", "lib64", "lib", "sbin"):
        is_merged = (root / name).is_symlink()
        command += ["--symlink", f"/usr/{name}", f"/{name}"] if is_merged else ["--ro-bind", root / name, f"/{name}"]
    command += ["--proc", "/proc", "--dev", "/dev", "--chdir", "/", "--unshare-all", "--die-with-parent"]
    fields = {"%s": "128", "%i": f"/tmp/model{Path(model).suffix}", "%o": "/tmp/thumbnail.png"}
    Path("out").mkdir()
    command += ["--bind", Path("out").resolve(), "/tmp", "--ro-bind", Path(model).resolve(), fields["%i"]]
    file = configparser.ConfigParser(interpolation=None)
    file.read(entry)
    command += [re.sub("%.", lambda field: fields[field[0]], word) for word in file["Thumbnailer Entry"]["Exec"].split()]
    run(*command, PATH="/usr/local/bin:/usr/bin:/bin")
    return Path("out/thumbnail.png")


@pytest.mark.parametrize("is_converted", [False, True])
def test_in_usr_local_it_makes_thumbnails_in_gnomes_sandbox(root, archives, is_converted):
    usr_local = Path("local").resolve()
    usr_local.mkdir()
    for archive in archives:
        run("tar", "-xf", archive, "-C", usr_local, "--strip-components=1", "--no-overwrite-dir")
    Path("square.ply").write_text(SQUARE)
    model = CONVERTED["step"]().split()[0] if is_converted else "square.ply"
    with Image.open(thumbnail(root, usr_local, usr_local / "share/thumbnailers/frusta.thumbnailer", model)) as image:
        assert image.size == (128, 128)
        assert image.getchannel("A").getextrema() == (0, 255)
