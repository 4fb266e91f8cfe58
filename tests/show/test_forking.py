"""Spreading a batch over forked processes."""

import os
import sys
import time

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")

PATHS = [str(number) for number in range(100)]
PROCESSES = 3


def forked_map(job, paths=PATHS):
    from shaderlayout.cli.forking import forked_map

    return forked_map(job, paths, PROCESSES)


@pytest.fixture
def meet(tmp_path):
    """Gives the process's id once every process has taken some work."""

    def meet():
        (tmp_path / str(os.getpid())).touch()
        deadline = time.monotonic() + 30
        while len(os.listdir(tmp_path)) < PROCESSES:
            assert time.monotonic() < deadline
            time.sleep(0.005)
        return os.getpid()

    return meet


def test_results_keep_their_order_and_come_from_every_process(meet):
    results = list(forked_map(lambda path: (path, meet())))
    assert [path for path, _ in results] == PATHS
    assert len({process for _, process in results}) == PROCESSES


@pytest.mark.parametrize("count", [1, 20_001])
def test_any_number_of_files_is_dealt_out(count):
    assert list(forked_map(int, [str(number) for number in range(count)])) == list(range(count))


def test_the_work_of_a_child_that_dies_is_not_lost(meet):
    parent = os.getpid()

    def job(path):
        if meet() != parent:
            os._exit(1)
        return path

    assert list(forked_map(job)) == PATHS


def test_stopping_early_leaves_no_process_behind(meet, tmp_path):
    results = forked_map(lambda path: meet())
    next(results)
    results.close()
    children = set(map(int, os.listdir(tmp_path))) - {os.getpid()}
    assert len(children) == PROCESSES - 1
    for child in children:
        with pytest.raises(ProcessLookupError):
            os.kill(child, 0)
