import subprocess
import sys

import pytest

FORKS = """
import os, signal, threading
from seq2rnn.hardware.threads import ThreadPool

pool, both_run = ThreadPool(2), threading.Barrier(2)
list(pool.map(both_run.wait, [20, 20]))
if not os.fork():
    signal.alarm(20)
    print(*pool.map(abs, [-1, -2]), flush=True)
    os._exit(0)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
def test_a_fork_does_the_work_without_its_parents_threads():
    assert subprocess.check_output([sys.executable, "-c", FORKS], text=True) == "1 2\n"
