// From reports, which list what is down, to what has changed. No I/O.
#ifndef TWINTOUCH_CONTACTS_H
#define TWINTOUCH_CONTACTS_H

#include "wire.h"

enum kind { DOWN, MOVE, UP, CANCEL };

struct change {
    enum kind kind;
    int slot;
    struct wire_contact contact;
};

// Ups and cancels come first.
struct changes {
    int count;
    struct change list[2 * WIRE_MAX_CONTACTS];
};

// Start with all zeros.
struct contacts {
    bool down[WIRE_MAX_CONTACTS];
    struct wire_contact in_slot[WIRE_MAX_CONTACTS];
};

struct changes contacts_follow(struct contacts *contacts, const struct wire_report *report);
struct changes contacts_cancel_all(struct contacts *contacts);

// Returns -1 if nothing is down.
int contacts_first_slot(const struct contacts *contacts);

#endif
