"""A translation model on a compiled kernel, in 8 bits. `setup.py` builds it with these flags."""

FLAGS = [
    *("-O3", "-std=gnu11", "-g0"),
    # These let loops use vectors. Unlike -ffast-math, they leave the rest of the process alone.
    *("-fopenmp-simd", "-fno-math-errno", "-fno-trapping-math"),
    "-fvisibility=protected",  # Another library's function of the same name is never called.
]

PROCESSORS = {
    "vnni": ["-mavx512f", "-mavx512bw", "-mavx512vl", "-mavx512dq", "-mavx512vnni", "-mfma"],
    "avx2": ["-mavx2", "-mfma"],
    "dotprod": ["-march=armv8.2-a+dotprod"],
    "portable": [],
}
"""The kernel is compiled for each kind of processor. The first that a machine supports is used."""
