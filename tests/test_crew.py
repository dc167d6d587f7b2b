import queue
import threading

import pytest

from tracker.support.crew import Crew


def test_calls_run_side_by_side_and_the_last_on_the_callers_thread():
    crew, together, threads = Crew("test"), threading.Barrier(3, timeout=5), {}

    def meet(name):
        together.wait()
        threads[name] = threading.current_thread()

    for name in "abc":
        crew.add(lambda name=name: meet(name))
    crew.finish()

    assert len(set(threads.values())) == 3 and threads["c"] is threading.current_thread()


def test_a_call_that_is_begun_runs_before_anybody_waits_and_its_thread_is_used_again():
    crew, threads = Crew("test"), queue.SimpleQueue()
    for _ in range(2):
        crew.begin(lambda: threads.put(threading.current_thread()))
        threads.put(threads.get(timeout=5))
        crew.finish()

    assert threads.get() is threads.get() is not threading.current_thread()


def test_an_error_is_raised_once_all_have_ended_and_is_then_forgotten():
    crew, done = Crew("test"), []
    crew.add(lambda: 1 / 0)
    crew.add(lambda: done.append(1))

    with pytest.raises(ZeroDivisionError):
        crew.finish()
    crew.finish()

    assert done == [1]


def test_its_threads_end_with_it():
    crew, threads = Crew("test"), []
    for _ in range(2):
        crew.add(lambda held=crew: threads.append(threading.current_thread()))
    crew.finish()
    del crew

    helper = next(each for each in threads if each is not threading.current_thread())
    helper.join(5)
    assert not helper.is_alive()
