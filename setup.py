"""What pyproject.toml cannot say: the packages, and the native engine's kernel.

Each kernel is optional. Without a compiler, seq2rnn installs all the same, and uses other engines.
"""

import runpy
from pathlib import Path

from setuptools import Extension, find_packages, setup

NATIVE = Path("seq2rnn/decoding/engines/native")
settings = runpy.run_path(str(NATIVE / "__init__.py"))

kernels = [
    Extension(
        ".".join([*NATIVE.parts, f"_{processor}"]),
        sorted(map(str, NATIVE.glob("*.c"))),
        depends=[str(NATIVE / "kernel.h")],
        extra_compile_args=[*settings["FLAGS"], *flags],
        libraries=["m"],
        optional=True,
        py_limited_api=True,  # They are opened with ctypes, and use nothing of Python's.
    )
    for processor, flags in settings["PROCESSORS"].items()
]
setup(
    packages=[*find_packages(include=["seq2rnn*"]), "seq2rnn.corpora"],
    ext_modules=kernels,
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
