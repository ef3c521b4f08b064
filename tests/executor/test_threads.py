import time
from contextlib import contextmanager

import pytest

from netcd.executor import map_chunks, running, spans


def test_results_come_in_order_and_progress_counts_them():
    steps = []

    @contextmanager
    def progress(description, total):
        steps.append((description, total))
        yield steps.append

    def work(scale, start, stop):
        time.sleep(0.01 * (start == 0))
        return scale * start, stop

    with running(threads=3, progress=progress):
        results = list(map_chunks(work, spans(5, 2), 10, description="Work"))
    assert results == [(0, 2), (20, 4), (40, 5)]
    assert steps == [("Work", 3), 1, 1, 1]


def test_an_interruption_leaves_the_remaining_chunks_undone():
    begun = []

    def work(start, stop):
        begun.append(start)
        raise KeyboardInterrupt

    with running(threads=2), pytest.raises(KeyboardInterrupt):
        list(map_chunks(work, spans(1000, 1)))
    assert len(begun) <= 5
