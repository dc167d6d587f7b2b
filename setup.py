"""Finds the packages and dependencies, and compiles what each frame runs. See also pyproject.toml."""

import os
import platform
import runpy
import shlex
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path

from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py

COMPILED, VERSION = runpy.run_path("tracker/compiled.py"), runpy.run_path("tracker/version.py")
SOURCES = [Path(os.path.relpath(each)) for each in COMPILED["SOURCES"]]
NEEDS = tomllib.loads(Path("pyproject.toml").read_text())["tool"]["twintouch"]

# A low level builds sooner, which counts on a small board. Cython's own complex numbers are inlined.
OPTIONS = ["-O1", "-g0", "-DCYTHON_CCOMPLEX=0"]
OPTIONS += ["-Werror=int-to-pointer-cast"]  # Cython 3.3.0 writes such a cast for dict.pop, and it crashes
KERNEL_OPTIONS = list(COMPILED["KERNEL_OPTIONS"])
IS_BARE = bool(os.environ.get("TWINTOUCH_BARE"))  # scripts/wheels adds each platform's kernels to it
IS_WINDOWS = (
    sys.platform == "win32"
)  # there setuptools knows only Microsoft's compiler, which cannot build them
if str(sysconfig.get_config_var("HOST_GNU_TYPE")).startswith("arm") and platform.machine() != "armv6l":
    KERNEL_OPTIONS += ["-march=armv7-a", "-mfpu=neon"]  # a Pi 1 or Zero has neither
DIRECTIVES = {"infer_types": True, "cpow": True}


def has_compiler() -> bool:
    command = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC"))
    try:
        return not subprocess.run([*command, "-E", "kernels/native.c"], capture_output=True).returncode
    except OSError:
        return False


def bring_a_compiler() -> list[str]:
    """Return what pip must fetch for the build. Left to itself, zig would build for this very processor."""
    zig = shlex.join([sys.executable, "-m", "ziglang", "cc", "-mcpu=baseline"])
    os.environ.update(CC=zig, LDSHARED=f"{zig} -shared")
    return ["ziglang"]


class Stamping(build_ext):
    """The kernels must build. The modules work only together, and without them their sources run."""

    def run(self) -> None:
        self.parallel, self.force = os.cpu_count(), True
        library, *modules = self.extensions
        if IS_WINDOWS:
            self._build_for_windows(library)
            return
        self._build(COMPILED["KERNELS"], [library])
        try:
            self._build(COMPILED["MODULES"], modules)
            self.extensions = [library, *modules]
        except Exception as error:  # no headers, or an older Cython
            self.warn(f"twintouch is only partly compiled, and will be slower: {error}")
            self.extensions = [library]

    def _build_for_windows(self, library) -> None:
        (file := Path(self.get_ext_fullpath(library.name))).parent.mkdir(parents=True, exist_ok=True)
        subprocess.run(COMPILED["zig_command"]("x86_64-windows-gnu", "x86_64_v2", file), check=True)
        (file.parents[1] / COMPILED["KERNELS"].stamp).write_text(COMPILED["KERNELS"].checksum())
        self.extensions = [library]

    def _build(self, part, extensions) -> None:
        files = [Path(self.get_ext_fullpath(each.name)) for each in extensions]
        package = files[0].parents[1]
        if all(map(Path.exists, files)) and part.is_built(package):
            return
        (package / part.stamp).unlink(missing_ok=True)
        for folder in {each.parent for each in files}:
            for outdated in folder.glob("*.so"):  # also those of other Pythons, and of lost sources
                outdated.unlink()
        if part is COMPILED["MODULES"]:
            self._translate(extensions)
        self.extensions, self.compiler = extensions, None
        super().run()
        (package / part.stamp).write_text(part.checksum())

    def _translate(self, modules) -> None:
        from Cython.Build import cythonize

        in_c = cythonize(
            list(map(str, SOURCES)), build_dir=self.build_temp, compiler_directives=DIRECTIVES, force=True
        )
        for module, translated in zip(modules, in_c, strict=True):
            module.sources = translated.sources


class NotingTheCommit(build_py):
    """An editable install asks git instead."""

    def run(self) -> None:
        super().run()
        if not self.editable_mode:
            Path(self.build_lib, "tracker", VERSION["STAMP"].name).write_text(VERSION["commit"]())


setup(
    version=VERSION["RELEASE"],
    setup_requires=[] if IS_BARE or (not IS_WINDOWS and has_compiler()) else bring_a_compiler(),
    install_requires=NEEDS["dependencies"] + (NEEDS["dependencies-64-bit"] if sys.maxsize > 2**32 else []),
    packages=[*find_packages(include=["tracker*"]), "tracker.kernels"],
    ext_modules=[]
    if IS_BARE
    else [
        Extension(
            COMPILED["LIBRARY"],
            ["kernels/native.c"],
            libraries=["m", "pthread"],
            extra_compile_args=KERNEL_OPTIONS,
        ),
        *(
            Extension(".".join(each.with_suffix("").parts), [str(each)], extra_compile_args=OPTIONS)
            for each in SOURCES
        ),
    ],
    cmdclass={"build_ext": Stamping, "build_py": NotingTheCommit},
)
