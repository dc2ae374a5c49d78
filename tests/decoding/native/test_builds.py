"""The kernel under the sanitizers, and on a processor that this machine only emulates."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from seq2rnn.decoding.engines import native
from seq2rnn.decoding.engines.native.library import usable_processors

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")]

HERE, SOURCES = Path(__file__).parent, sorted(Path(native.__file__).parent.glob("*.c"))
MULTIPLY = """
#include <stdio.h>
#include "kernel.h"
bool seq2rnn_supports(const char *kind);
int main(void) {
    static int8_t x[132], panel[132 * PANEL];
    int32_t sums[PANEL];
    if (!fread(x, sizeof x, 1, stdin) || !fread(panel, sizeof panel, 1, stdin)) return 1;
    multiply(x, panel, NULL, sizeof x, sums);
    fwrite(sums, sizeof sums, 1, stdout);
    return !seq2rnn_supports("dotprod") || seq2rnn_supports("avx2");
}
"""


def test_the_tests_pass_under_the_address_and_undefined_behaviour_sanitizers(program, tmp_path):
    checks = "-O1", "-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"
    for name in usable_processors():
        flags = *native.FLAGS, *native.PROCESSORS[name], *checks, "-Wall", "-Werror"
        program("gcc", *flags, "-shared", "-fPIC", *SOURCES, "-o", tmp_path / f"_{name}.so", "-lm")
    script = (
        "import sys, pytest; from seq2rnn.decoding.engines import native; "
        "native.__path__.insert(0, sys.argv[1]); sys.exit(pytest.main(sys.argv[2:]))"
    )
    tests = HERE / "test_operations.py", HERE / "test_search.py"
    runtime = program("gcc", "-print-file-name=libasan.so").strip()
    subprocess.run(
        [sys.executable, "-c", script, tmp_path, "-n0", "-qs", f"--confcutdir={HERE}", *tests],
        env=os.environ | {"LD_PRELOAD": runtime, "ASAN_OPTIONS": "detect_leaks=0"},
        check=True,
    )


def test_the_product_for_arm_gives_the_same_sums(program, tmp_path):
    (tmp_path / "main.c").write_text(MULTIPLY)
    flags = *native.FLAGS, *native.PROCESSORS["dotprod"], "-static", f"-I{SOURCES[0].parent}"
    files = *SOURCES, tmp_path / "main.c"
    program("aarch64-linux-gnu-gcc", *flags, *files, "-o", tmp_path / "multiply", "-lm")
    assert "sdot" in program("aarch64-linux-gnu-objdump", "-d", tmp_path / "multiply")
    program("qemu-aarch64", "--version")

    x, *matrix = np.random.default_rng(0).integers(-127, 128, (65, 132), np.int8)
    panel = np.reshape(matrix, (64, -1, 4)).swapaxes(0, 1)
    command = ["qemu-aarch64", "-cpu", "max", tmp_path / "multiply"]
    sums = subprocess.check_output(command, input=x.tobytes() + panel.tobytes())
    assert np.frombuffer(sums, np.int32).tolist() == (matrix @ x.astype(int)).tolist()
