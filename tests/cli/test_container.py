"""The program where it is given little: a small disk, a CPU quota, or no threads."""

import os
import resource
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from program import PROGRAM, files, needs_unix, quietly

pytestmark = [pytest.mark.usefixtures("box"), needs_unix("containers")]


def in_container(script):
    """Runs a shell script whose mounts are its own, and go when it ends. There, `frusta` is the program."""
    shell = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]
    if subprocess.run([*shell, "mount -t tmpfs none ."], capture_output=True, check=False).returncode:
        pytest.skip("this user may not make a mount namespace")
    script = f'frusta() {{ {shlex.quote(PROGRAM)} "$@"; }}\n{script}'
    return subprocess.run([*shell, script], capture_output=True, text=True, check=True)


@pytest.mark.parametrize("outputs", ["-o old.raw", "-o old.png --depth old.npy", "-o old.png --normals old.exr"])
def test_a_full_disk_keeps_the_earlier_files(outputs):
    Path("disk").mkdir()
    result = in_container(f"""
        mount -t tmpfs -o nr_blocks=7 none disk
        cd disk
        for kind in exr npy png raw; do echo earlier > old.$kind; done
        frusta render ../box.obj --size 400x400 {outputs} || echo $?
        ls -A
        cat old.*""")
    assert result.stdout.split() == ["1", "old.exr", "old.npy", "old.png", "old.raw", *["earlier"] * 4]
    assert result.stderr == f"frusta: {outputs.split()[-1]}: cannot write: No space left on device\n"


@pytest.mark.parametrize(("microseconds", "cpus"), [(40000, 1), (150000, 2)])
def test_the_threads_follow_the_cpu_quota(microseconds, cpus):
    result = in_container(f"""
        mount -t tmpfs none /sys/fs/cgroup
        mkdir /sys/fs/cgroup/cpu
        echo {microseconds} 100000 > /sys/fs/cgroup/cpu.max
        echo {microseconds} > /sys/fs/cgroup/cpu/cpu.cfs_quota_us
        echo 100000 > /sys/fs/cgroup/cpu/cpu.cfs_period_us
        frusta render box.obj --size 8x8 --stats""")
    stats = dict(row.split()[:2] for row in result.stderr.splitlines())
    assert int(stats["threads"]) == min(cpus, len(os.sched_getaffinity(0)))


def forbid_threads():
    """Each new thread asks for a stack of this size, which is more than the kernel will promise."""
    resource.setrlimit(resource.RLIMIT_STACK, (1 << 39, resource.RLIM_INFINITY))


def test_everything_is_drawn_though_no_thread_starts():
    if resource.getrlimit(resource.RLIMIT_STACK)[1] != resource.RLIM_INFINITY:
        pytest.skip("the limit on stacks cannot be raised")
    probe = [sys.executable, "-c", "import threading; threading.Thread().start()"]
    if not subprocess.run(probe, preexec_fn=forbid_threads, capture_output=True, check=False).returncode:
        pytest.skip("this kernel promises any amount of memory")
    names = [f"{i}.obj" for i in range(6)]
    for name in names:
        Path(name).symlink_to("box.obj")
    for line in (f"render --each {' '.join(names)} --size 99x99", "render box.obj --turntable 3 --size 99x99"):
        earlier = files()
        quietly(f"{line} --threads 3", preexec_fn=forbid_threads)
        alone = files()
        quietly(f"{line} --threads 3")
        assert files() == alone != earlier
