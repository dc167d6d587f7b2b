"""The wheels that cannot be run here are read. `scripts/windows-test` runs the one for Windows."""

import subprocess
import sys
import zipfile

import pytest
from macholib.mach_o import CPU_TYPE_NAMES
from macholib.MachO import MachO


@pytest.mark.parametrize("processor", ["arm64", "x86_64"])
def test_a_wheel_for_macos_has_its_tag_and_links_only_to_the_system(root, tmp_path, processor):
    tag = f"macosx_11_0_{processor}"
    path = subprocess.check_output([sys.executable, root / "scripts/wheels.py", tag], text=True).strip()
    with zipfile.ZipFile(path) as wheel:
        wheel.extractall(tmp_path)

    assert f"Tag: py3-none-{tag}" in next(tmp_path.glob("*.dist-info/WHEEL")).read_text()
    libraries = list(tmp_path.rglob("*.so"))
    assert libraries
    for (header,) in (MachO(each).headers for each in libraries):
        assert CPU_TYPE_NAMES[header.header.cputype].lower() == processor
        assert {name for *_, name in header.walkRelocatables()} == {"/usr/lib/libSystem.B.dylib"}
        versions = (getattr(each, "minos", getattr(each, "version", 0)) for _, each, _ in header.commands)
        assert 11 << 16 in versions
