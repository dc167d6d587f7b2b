"""Contacts, rebuilt from a device's events as Android or libinput would."""

import struct
from dataclasses import dataclass, field

EV_SYN, EV_KEY, EV_ABS = 0, 1, 3
SLOT, X, Y, TOOL, TRACKING_ID, BTN_TOUCH = 0x2F, 0x35, 0x36, 0x37, 0x39, 0x14A
PALM = 2
EVENT = struct.Struct("qqHHi")


@dataclass
class Contact:
    places: list[complex] = field(default_factory=list)  # from 0 to 1
    palm: bool = False
    ending: str | None = None


def contacts_in(data, width, height, button=True):
    """Return every contact in the order of their downs, and the most that were down at once."""
    slots, slot, touching = [{TRACKING_ID: -1, X: 0, Y: 0, TOOL: 0} for _ in range(20)], 0, 0
    contacts, most = {}, 0
    for _, _, kind, code, value in EVENT.iter_unpack(data[: len(data) - len(data) % EVENT.size]):
        if (kind, code) == (EV_ABS, SLOT):
            slot = value
        elif kind == EV_ABS:
            slots[slot][code] = value
        elif (kind, code) == (EV_KEY, BTN_TOUCH):
            touching = value
        elif kind == EV_SYN:
            assert code == 0, "the kernel dropped events"
            down = {each[TRACKING_ID]: each for each in slots if each[TRACKING_ID] >= 0}
            assert not down or touching == button, "to Android, these contacts hover"
            for id_, axes in down.items():
                contact = contacts.setdefault(id_, Contact())
                contact.places.append(complex(axes[X] / width, axes[Y] / height))
                contact.palm |= axes[TOOL] == PALM
            for id_ in contacts.keys() - down.keys():
                contacts[id_].ending = "cancel" if contacts[id_].palm else "lift"
            most = max(most, len(down))
    return list(contacts.values()), most
