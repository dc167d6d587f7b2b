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


def test_a_crew_that_gets_busy_needs_no_new_thread():
    crew, counts, callers = Crew("busy"), [], set()
    for at_once in (True, True, False):
        assert callers <= {threading.current_thread()}
        for _ in range(3):
            crew.add(lambda: callers.add(threading.current_thread()), at_once)
        crew.finish()
        counts.append(sum(each.name == "busy" for each in threading.enumerate()))

    assert counts == [2, 2, 2] and len(callers) > 1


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
