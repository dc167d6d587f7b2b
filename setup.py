"""Finds the packages and dependencies, and compiles the work for each finger. See also pyproject.toml."""

import os
import runpy
import shutil
import sys
import tomllib
from pathlib import Path

from setuptools import Extension, find_namespace_packages, setup
from setuptools.command.build_ext import build_ext

PACKAGE = Path("tracker/touches")
FOLDER = PACKAGE / runpy.run_path(str(PACKAGE / "compiled.py"))["FOLDER"].name
SOURCES = sorted(each.with_suffix(".py") for each in PACKAGE.glob("*.pxd"))
NEEDS = tomllib.loads(Path("pyproject.toml").read_text())["tool"]["twintouch"]

# A low level builds sooner, which counts on a small board. Cython's own complex numbers are inlined.
OPTIONS = ["-O1", "-g0", "-DCYTHON_CCOMPLEX=0"]
DIRECTIVES = {"infer_types": True, "cpow": True}


class AllOrNone(build_ext):
    """Compiled modules reach into each other, and so work only together. With none, their sources run."""

    def run(self) -> None:
        files = [Path(self.get_ext_fullpath(each.name)) for each in self.extensions]
        if all(map(Path.exists, files)):
            return
        folder = files[0].parent
        for outdated in folder.parent.glob("compiled_*"):
            if outdated != folder:
                shutil.rmtree(outdated)
        folder.mkdir(parents=True, exist_ok=True)
        try:
            self._compile()
        except Exception as error:  # no compiler, no headers, or an older Cython
            self.warn(f"twintouch is not compiled, and will be slower: {error}")
            shutil.rmtree(folder)
            self.extensions = []

    def _compile(self) -> None:
        from Cython.Build import cythonize

        in_c = cythonize(list(map(str, SOURCES)), build_dir=self.build_temp, compiler_directives=DIRECTIVES)
        for extension, translated in zip(self.extensions, in_c, strict=True):
            extension.sources = translated.sources
        self.parallel = os.cpu_count()
        super().run()


setup(
    install_requires=NEEDS["dependencies"] + (NEEDS["dependencies-64-bit"] if sys.maxsize > 2**32 else []),
    # An outdated folder of compiled modules looks like a package, and is gone before the build ends.
    packages=[*find_namespace_packages(include=["tracker*"], exclude=["*.compiled_*"]), "tracker.kernels"],
    ext_modules=[
        Extension(".".join([*FOLDER.parts, each.stem]), [str(each)], extra_compile_args=OPTIONS)
        for each in SOURCES
    ],
    cmdclass={"build_ext": AllOrNone},
)
