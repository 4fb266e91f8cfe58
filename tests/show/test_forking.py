"""Spreading a batch over forked processes."""

import os
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")

PATHS = [str(number) for number in range(100)]


def forked_map(job):
    from shaderlayout.cli.forking import forked_map

    return forked_map(job, PATHS, 3)


def test_results_keep_their_order_and_come_from_every_process():
    results = list(forked_map(lambda path: (path, os.getpid())))
    assert [path for path, _ in results] == PATHS
    assert len({process for _, process in results}) == 3


def test_the_work_of_a_child_that_dies_is_not_lost():
    parent = os.getpid()

    def job(path):
        if int(path) > 40 and os.getpid() != parent:
            os._exit(1)
        return path

    assert list(forked_map(job)) == PATHS


def test_stopping_early_leaves_no_process_behind():
    results = forked_map(lambda path: os.getpid())
    children = {next(results) for _ in range(30)} - {os.getpid()}
    results.close()
    assert len(children) == 2
    for child in children:
        with pytest.raises(ProcessLookupError):
            os.kill(child, 0)
