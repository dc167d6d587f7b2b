"""Other environments than the developer's."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path

import pytest

# The tests that lean most on numpy, scipy, OpenCV and pyopencl, and on what is otherwise compiled.
NUMERIC = """
    calibration/test_calibration.py::test_one_pass_calibrates_to_a_millimetre calibration/test_lens.py
    calibration/test_lens_import.py capture/test_files.py capture/test_jpeg.py capture/test_recording.py
    cli/test_replay.py::test_annotating_and_snapshots_show_the_touch condition/test_alignment.py
    condition/test_marks.py detect/test_background.py detect/test_binarize.py detect/test_formulas.py
    detect/test_kernels.py
    detect/test_shrinker.py markers/test_objects.py markers/test_printing.py released setup/test_steps.py
    test_pipeline.py touches/test_strokes.py touches/test_timing.py
"""
NO_COMPILER = os.environ | {"CC": "no-such-compiler"}


def run(*command, **options):
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, **options)
    assert done.returncode == 0, (done.stdout + done.stderr)[-6000:]
    return done.stdout + done.stderr


def sources(root, folder):
    built = shutil.ignore_patterns(".*", "*.egg-info", "build", "*.so", "*.stamp")
    return shutil.copytree(root, folder / "source", ignore=built)


def is_compiled(python, cwd):
    return run(python, "-c", "from tracker import compiled; print(compiled.in_use())", cwd=cwd) == "True\n"


@pytest.fixture(scope="module")
def programs(root, tmp_path_factory):
    """Those of a fresh environment, with a wheel of the source in it."""
    source = sources(root, folder := tmp_path_factory.mktemp("wheel"))
    # It takes the modules that pip compiled for this checkout. test_package.py compiles a clean copy.
    built = source / f"build/lib.{sysconfig.get_platform()}-{sys.implementation.cache_tag}"
    built.mkdir(parents=True)
    compiled = [
        each.relative_to(root) for each in (*root.glob("tracker/**/*.so"), *root.glob("tracker/*.stamp"))
    ]
    run("cp", "--parents", *compiled, built, cwd=root)
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", folder, source)
    run(sys.executable, "-m", "venv", folder / "venv")
    run(folder / "venv/bin/pip", "install", "--no-compile", *folder.glob("*.whl"))
    return folder / "venv/bin"


def replay(programs, film, folder, *words, **env):
    log = run(programs / "twintouch", "replay", *film.words, *words, cwd=folder, env=os.environ | env)
    assert log.count('"down"') == 17
    return log


def test_the_wheel_with_opencl_with_no_linker_and_with_no_driver(programs, film, tmp_path):
    (empty := tmp_path / "empty").mkdir()
    assert is_compiled(programs / "python", empty)
    log = replay(programs, film, empty, "--backend", "opencl", OCL_ICD_VENDORS=str(empty))  # pip's PoCL
    assert "on OpenCL" in log

    hidden = {"OCL_ICD_VENDORS": str(empty), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    log = replay(programs, film, empty, PATH=str(programs), **hidden)
    assert re.search("Using the CPU, since .*install binutils", log)

    run(programs / "pip", "uninstall", "-y", "pocl-binary-distribution")
    log = run(programs / "twintouch", "demo", cwd=empty, env=os.environ | hidden)
    assert re.search("Using the CPU, since .*no OpenCL driver", log) and "17 of 17 simulated" in log


def test_an_install_from_git_with_no_compiler(programs, film, root, tmp_path):
    if not (root / ".git").exists():
        pytest.skip("this is not a git checkout")
    run(programs / "pip", "uninstall", "-y", "twintouch")
    run(programs / "pip", "install", "--no-compile", f"git+file://{root}", env=NO_COMPILER)

    assert "17 of 17 simulated" in run(programs / "twintouch", "demo", "--backend", "opencv", cwd=tmp_path)
    assert "on OpenCL" in replay(programs, film, tmp_path, "--backend", "opencl")


def test_the_numeric_tests_pass_on_debian_12s_own_libraries(root, tmp_path):
    root = sources(root, tmp_path)
    run("/usr/bin/python3", "-m", "venv", "--system-site-packages", tmp_path)
    python = tmp_path / "bin/python"
    described = tomllib.loads((root / "pyproject.toml").read_text())
    wanted = described["tool"]["twintouch"]["dependencies"]  # Debian has the rest
    for_tests = set(described["project"]["optional-dependencies"]["test"]) - {"jax"}  # it wants a newer numpy
    run(python, "-m", "pip", "install", "--no-compile", *wanted, *for_tests)
    run(python, "-m", "pip", "install", "--no-deps", "--editable", root)
    (root / "tracker/modules.stamp").unlink(missing_ok=True)  # so the modules' sources are tried too
    assert not is_compiled(python, root)
    origins = "import cv2, numpy, scipy, pyopencl; print(cv2, numpy, scipy, pyopencl)"
    assert run(python, "-c", origins).count("/usr/lib/python3/dist-packages/") == 4

    env = os.environ | {"TWINTOUCH_TEST_DEVICE": "pthread"}  # Debian's PoCL
    tests = [f"tests/{each}" for each in NUMERIC.split()]

    assert " passed" in run(python, "-m", "pytest", "-q", "-m", "not slow", *tests, cwd=root, env=env)


@pytest.mark.parametrize("bits", [32, 64])
def test_the_dependencies_follow_pythons_bits_and_not_the_kernels(root, bits):
    script = f"""if True:
        import platform, runpy, sys
        from unittest.mock import MagicMock
        tools = MagicMock(build_ext=object, build_py=object)
        for name in "", ".command.build_ext", ".command.build_py":
            sys.modules["setuptools" + name] = tools
        platform.machine, sys.maxsize = lambda: "aarch64", 2 ** {bits - 1} - 1
        runpy.run_path("setup.py")
        print(tools.setup.call_args.kwargs["install_requires"])
    """
    wanted = run(sys.executable, "-c", script, cwd=root)

    assert "pydantic" in wanted and ("opencv" in wanted) == ("simplejpeg" in wanted) == (bits == 64)


@pytest.mark.parametrize("name", ["twintouch.service", "twintouch-gadget.service"])
def test_systemd_accepts_the_unit(root, tmp_path, name):
    unit = (root / "config" / name).read_text()
    program = Path(sys.executable).with_name("twintouch")
    (tmp_path / name).write_text(unit.replace("/usr/local/bin/twintouch", str(program)))

    assert "twintouch" not in run("systemd-analyze", "verify", tmp_path / name)


def test_the_scripts_pass_shellcheck(root):
    scripts = [
        *(each for each in root.glob("scripts/*") if each.suffix in ("", ".sh") and each.is_file()),
        *root.glob("debian/*.post*"),
        root / ".ci/run",
        root / "android/build",
        root / "android/install",
    ]

    assert run("shellcheck", "--external-sources", "--source-path=SCRIPTDIR", *scripts) == ""
