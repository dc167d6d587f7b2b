from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from tracker.output.dialects import Wire
from tracker.output.ledger import Ledger
from tracker.output.mock_board import Receiver
from tracker.types import Touch


def touch(id_, state, x=None, cancelled=False):
    return Touch(id_, state, id_ / 20 if x is None else x, 0.5, (0,), cancelled)


def ids(ledger):
    return [each.id for each in ledger.report().values()]


def test_a_cancelled_contact_is_listed_three_times():
    ledger = Ledger(16, 256)
    ledger.update([touch(1, "down")])
    ledger.report()
    ledger.update([touch(1, "up", cancelled=True)])

    assert [ids(ledger) for _ in range(4)] == [[1], [1], [1], []]


def test_a_cancelled_contact_rests_and_is_no_news_meanwhile(monkeypatch):
    now = 100.0
    monkeypatch.setattr("tracker.output.ledger.time", SimpleNamespace(monotonic=lambda: now))
    ledger = Ledger(16, 256, rest_s=0.2)
    ledger.update([touch(1, "down")])
    ledger.report()
    ledger.update([touch(1, "up", cancelled=True)])
    assert [ids(ledger) for _ in range(5)] == [[1]] * 5

    now += 0.19
    assert not ledger.has_news and not ledger.is_empty
    now += 0.02
    assert ledger.has_news and ids(ledger) == [] and ledger.is_empty


def test_what_ends_while_nobody_listens_is_cancelled_or_never_told():
    ledger = Ledger(16, 256)
    ledger.update([touch(1, "down")])
    ledger.report()
    ledger.update([touch(1, "up"), touch(2, "down"), touch(3, "down")])
    ledger.update([touch(2, "up")])

    ledger.cancel_ended()

    assert [(each.id, each.cancelled) for each in ledger.report().values()] == [(1, True), (3, False)]


def test_the_last_position_precedes_a_lift():
    ledger = Ledger(16, 256)
    for state, x in (("down", 0.1), ("move", 0.2), ("up", 0.3)):
        ledger.update([touch(1, state, x)])

    assert [each.x for each in ledger.report().values()] == [0.3]
    assert ids(ledger) == []


def test_a_seventeenth_contact_is_withheld_for_its_whole_life():
    ledger = Ledger(16, 256)
    ledger.update([touch(n, "down") for n in range(1, 18)])
    assert ids(ledger) == list(range(1, 17))

    ledger.update([touch(1, "up"), *(touch(n, "move") for n in range(2, 18))])
    assert ids(ledger) == list(range(2, 17))


def test_the_id_that_has_rested_longest_is_next():
    ledger, slots = Ledger(16, 256), []
    for n in range(1, 259):
        ledger.update([touch(n, "down", 0.5)])
        slots += ledger.report()
        ledger.update([touch(n, "up", 0.5)])
        ledger.report()

    assert slots == [*range(256), 0, 1]


def test_a_queued_double_tap_is_not_two_fingers():
    ledger = Ledger(16, 256)
    for id_, state in ((1, "down"), (1, "up"), (2, "down"), (2, "up")):
        ledger.update([touch(id_, state, 0.5)])

    assert [ids(ledger) for _ in range(3)] == [[1], [2], []]


@given(st.lists(st.tuples(st.integers(0, 15), st.booleans(), st.booleans()), max_size=80))
def test_every_down_and_lift_arrives_however_rarely_the_line_is_free(steps):
    ledger, dialect, board = Ledger(16, 256), Wire(), Receiver()
    down, lifts, kinds = {}, 0, []

    def send():
        kinds.extend(event.kind for event in board.feed(*dialect.encode(ledger.report(), 0), 0))

    for id_, (finger, cancelled, line_free) in enumerate(steps):
        if finger in down:
            ledger.update([touch(down.pop(finger), "up", finger / 16, cancelled)])
            lifts += not cancelled
        else:
            down[finger] = id_
            ledger.update([touch(id_, "down", finger / 16)])
        if line_free:
            send()
    while ledger.has_news:
        send()

    assert kinds.count("up") == lifts
    assert len(board.contacts) == len(down)
