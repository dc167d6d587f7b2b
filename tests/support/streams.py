"""Generated reports, and the harm that a line does to them."""

from hypothesis import strategies as st

from tracker.output import wire

byte, position = st.integers(0, 255), st.integers(0, wire.FULL_SCALE)
contacts = st.builds(wire.Contact, st.integers(0, 20) | byte, position, position, byte)
reports = st.builds(wire.Report, byte, st.lists(contacts, max_size=16, unique_by=lambda each: each.id))


@st.composite
def damaged(draw):
    """Some reports, with runs of bytes lost, added or changed."""
    data = bytearray(b"".join(map(wire.encode, draw(st.lists(reports, max_size=4)))))
    for _ in range(draw(st.integers(0, 4))):
        start = draw(st.integers(0, len(data)))
        data[start : start + draw(st.integers(0, 8))] = draw(st.binary(max_size=120))
    return bytes(data)
