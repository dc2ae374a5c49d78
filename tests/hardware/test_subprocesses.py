import os
import signal

from seq2rnn.hardware.subprocesses import map_in_processes, using_processes


def test_other_processes_do_the_work_in_order_and_outlast_ctrl_c():
    def interrupted(number):
        signal.raise_signal(signal.SIGINT)
        return number, os.getpid()

    with using_processes(2):
        numbers, processes = zip(*map_in_processes(interrupted, range(6)), strict=True)
    assert numbers == tuple(range(6))
    assert os.getpid() not in processes


def test_one_thread_starts_no_process():
    with using_processes(1):
        assert set(map_in_processes(lambda _: os.getpid(), range(3))) == {os.getpid()}
