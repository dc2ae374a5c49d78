"""Builds the native engine's kernel beside its source, from where the wheel takes it."""

import re
import subprocess
import sys
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class KernelHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        project = Path(self.root).parent
        # If the kernel does not compile, no earlier build may be shipped in its place.
        for stale in project.glob("seq2rnn/decoding/engines/native/_*.so"):
            stale.unlink()
        with TemporaryDirectory() as folder:
            command = [sys.executable, "setup.py", "build_ext", "--inplace", "--build-lib", folder]
            subprocess.run(command, cwd=project, check=True)
        # The kernel is for one platform, but for any version of Python.
        platform = re.sub("[-.]", "_", sysconfig.get_platform())
        build_data.update(pure_python=False, tag=f"py3-none-{platform}")
