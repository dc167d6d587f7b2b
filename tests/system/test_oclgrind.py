import os
import subprocess
import sys

# It takes a tenth of a second to score one peak. These small pictures have every kind of edge.
FEW_PEAKS = "shape and not (view or 53 or 67 or 131 or 95)"


def test_every_kernel_is_clean_of_stray_accesses_and_races(root, tmp_path):
    (tmp_path / "oclgrind.icd").write_text("/usr/lib/oclgrind/liboclgrind-rt-icd.so\n")
    env = os.environ | {
        "OCL_ICD_VENDORS": str(tmp_path),
        "TWINTOUCH_TEST_DEVICE": "Oclgrind",
        "OCLGRIND_DATA_RACES": "1",
        "OCLGRIND_MAX_WGSIZE": "8",
    }

    def complaints(*words):
        done = subprocess.run([sys.executable, *words], cwd=root, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stderr

    assert complaints("-m", "pytest", "-s", "tests/detect/test_kernels.py", "-k", FEW_PEAKS) == ""
    assert "Invalid write" in complaints("-c", STRAY)


# So that silence above means something: a plane that is too small must be noticed.
STRAY = """
import pyopencl as cl
(device,) = (each for p in cl.get_platforms() for each in p.get_devices() if "Oclgrind" in each.name)
context = cl.Context([device])
kernel = cl.Program(context, "__kernel void stray(__global int *a) { a[9] = 1; }").build().stray
kernel(cl.CommandQueue(context), (1,), None, cl.Buffer(context, cl.mem_flags.READ_WRITE, 4)).wait()
"""
