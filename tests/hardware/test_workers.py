"""A worker must import what it runs, so these use functions of the standard library."""

import os
import sys
import time
from functools import partial

import pytest

from seq2rnn.hardware.workers import Workers


def started(function, most=1):
    workers = Workers(partial(partial, function), most, items_for_each=10)
    workers.expect(10)
    deadline = time.monotonic() + 60
    while workers._idle.empty():
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return workers


def while_busy(workers, function, *arguments):
    return workers.call(lambda: workers.call(function, *arguments))


def test_a_call_goes_to_a_worker_only_if_this_process_is_busy():
    workers = started(os.getpid)
    assert workers.call(os.getpid) == os.getpid()
    assert [while_busy(workers, os.getpid) for _ in range(2)] == [workers._processes[0].pid] * 2


def test_the_number_of_workers_follows_the_work_up_to_the_limit():
    workers, counts = Workers(partial(partial, int), most=2, items_for_each=10), []
    for items in (9, 1, 2, 1000):
        workers.expect(items)
        counts.append(len(workers._processes))
    assert counts == [0, 0, 1, 2]


def test_the_caller_gets_an_error_itself():
    workers = started(int)
    with pytest.raises(ValueError, match="seven"):
        while_busy(workers, int, "seven")
    assert while_busy(workers, int, "7") == 7


def test_the_work_of_a_killed_worker_is_done_here():
    workers = started(os.getpid)
    workers._processes[0].kill()
    workers._processes[0].wait()
    assert while_busy(workers, os.getpid) == os.getpid()


def test_a_call_that_cannot_be_pickled_is_done_here():
    class Local(str):
        pass

    assert while_busy(started(int), int, Local("7")) == 7


def test_the_work_is_done_here_if_no_worker_can_start(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "missing"))
    workers = Workers(partial(partial, os.getpid), most=1, items_for_each=10)
    workers.expect(10)
    assert while_busy(workers, os.getpid) == os.getpid()


def test_a_worker_ends_with_its_input_and_with_its_owner():
    orphaned, dropped = started(int), started(int)
    (first,), (second,) = orphaned._processes, dropped._processes
    first.stdin.close()
    first.wait(60)
    del dropped
    assert second.returncode is not None


def test_a_worker_imports_nothing_from_the_current_folder(monkeypatch, tmp_path):
    (tmp_path / "pickle.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [path for path in sys.path if path])
    assert while_busy(started(os.getpid), os.getpid) != os.getpid()
