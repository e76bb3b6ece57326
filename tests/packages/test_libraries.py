"""The installed libraries, linked in each way that docs/library.md gives."""

import re
import shutil
import subprocess

import pytest
from user import CMAKE, ROOT, check_core, check_exr, check_render, needed, ours_needed, run

SHARED = {"libfrusta.so.1", "libfrusta-io.so.1"}


def libraries_of(prefix):
    return next(prefix.rglob("libfrusta.a")).parent


def flags_of(prefix, *arguments):
    # With no other package in sight, as on a machine without the codecs' development files.
    folder = libraries_of(prefix) / "pkgconfig"
    return run("pkg-config", "--cflags", "--libs", *arguments, PKG_CONFIG_LIBDIR=folder, PKG_CONFIG_PATH="").split()


def exports_of(library):
    """Each symbol's version."""
    lines = run("nm", "--dynamic", "--defined-only", "--with-symbol-versions", library).splitlines()
    return dict(line.split()[2].partition("@@")[::2] for line in lines if line.split()[1] != "A")


def test_pkg_config_links_the_shared_libraries(prefix, project):
    run("cc", "core.c", "-o", "core", *flags_of(prefix, "frusta"), cwd=project)
    run("cc", "render_model.c", "-o", "render", *flags_of(prefix, "frusta-io"), cwd=project)
    assert ours_needed(project / "render") == SHARED
    check_core(project / "core", LD_LIBRARY_PATH=libraries_of(prefix))
    check_render(project / "render", project, LD_LIBRARY_PATH=libraries_of(prefix))
    run("cc", "load_image.c", "-o", "load", *flags_of(prefix, "frusta-io"), cwd=project)
    check_exr(project / "load", project, LD_LIBRARY_PATH=libraries_of(prefix))


def test_pkg_config_links_the_archives(prefix, project):
    archives = shutil.copytree(prefix, project / "archives", ignore=shutil.ignore_patterns("libfrusta.so*", "*-io.so*"))
    run("cc", "core.c", "-o", "core", *flags_of(archives, "--static", "frusta"), cwd=project)
    run("cc", "render_model.c", "-o", "render", *flags_of(archives, "--static", "frusta-io"), cwd=project)
    assert not ours_needed(project / "render")
    check_core(project / "core")
    check_render(project / "render", project)
    run("cc", "load_image.c", "-o", "load", *flags_of(archives, "--static", "frusta-io"), cwd=project)
    check_exr(project / "load", project)


def test_find_package_gives_both_kinds(prefix, project):
    build = project / "build"
    run(CMAKE, "-S", project, "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}", "-DFRUSTA_COMPONENTS=io")
    run(CMAKE, "--build", build)
    assert ours_needed(build / "render") == SHARED
    assert not ours_needed(build / "render-static")
    for kind in ("", "-static"):
        check_core(build / f"core{kind}")
        check_render(build / f"render{kind}", project)
        check_exr(build / f"load{kind}", project)

    missing = subprocess.run([CMAKE, build, "-DFRUSTA_COMPONENTS=other"], capture_output=True, text=True, check=False)
    assert missing.returncode != 0
    assert "no Frusta::other" in missing.stderr


def test_the_program_finds_its_module_also_through_a_link(prefix, project):
    (project / "frusta").symlink_to(prefix / "bin/frusta")
    run(project / "frusta", "render", "square.ply", "--size", "8x8", "--environment", "sky.exr", cwd=project)


def test_no_file_points_into_the_checkout_or_the_build(prefix):
    for path in [*prefix.rglob("*.cmake"), *prefix.rglob("*.pc")]:
        assert str(ROOT) not in path.read_text()
    for path in [*prefix.rglob("*.so"), *prefix.glob("bin/*")]:
        assert re.findall(r"R(?:UN)?PATH.*\[(.*)\]", run("readelf", "--dynamic", path)) in ([], ["$ORIGIN"])


def test_the_core_needs_no_codec_and_the_program_no_library_of_ours(prefix):
    names = {re.sub(r"\.so.*", "", name) for name in needed(libraries_of(prefix) / "libfrusta.so")}
    assert {name for name in names if not name.startswith("ld-")} <= {"libc", "libm", "libdl", "libpthread"}
    assert not ours_needed(prefix / "bin/frusta")


def test_the_shared_library_uses_the_codecs_that_the_program_does(prefix):
    codecs = {name for name in needed(prefix / "bin/frusta") if not re.match(r"ld-|lib(m|dl|pthread)\.", name)}
    assert codecs <= needed(libraries_of(prefix) / "libfrusta-io.so")


def test_the_public_symbols_are_those_of_the_headers_from_c_and_from_cxx(prefix, tmp_path):
    core, io = (exports_of(libraries_of(prefix) / name) for name in ("libfrusta.so", "libfrusta-io.so"))
    release = run("pkg-config", "--modversion", libraries_of(prefix) / "pkgconfig/frusta.pc").strip()
    assert set(core.values()) == {"FRUSTA_1", f"FRUSTA_PRIVATE_{release}"}
    assert set(io.values()) == {"FRUSTA_1"}
    assert not core.keys() & io.keys()

    headers = sorted(prefix.glob("include/frusta/*.h"))
    includes = "".join(f"#include <frusta/{header.name}>\n" for header in headers)
    (tmp_path / "all.c").write_text(includes)
    text = run("cc", "-E", "-P", "-I", prefix / "include", tmp_path / "all.c")
    declarations = re.findall(r'visibility\("default"\)[^;]*?\bfr_\w+[(;]', text)
    declared = set(re.findall(r"(fr_\w+)[(,;]", " ".join(declarations)))
    assert {name for name, version in (core | io).items() if version == "FRUSTA_1"} == declared

    if not shutil.which("c++"):
        pytest.skip("no C++ compiler")
    addresses = ", ".join(f"(void *)&{name}" for name in declared)  # a name outside extern "C" would not link
    (tmp_path / "all.cpp").write_text(f"{includes}void *all[] = {{{addresses}}};\nint main() {{}}\n")
    run("c++", "all.cpp", *flags_of(prefix, "frusta-io"), cwd=tmp_path)
