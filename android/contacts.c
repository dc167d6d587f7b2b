#include "contacts.h"

#include <stddef.h>

static void note(struct contacts *contacts, struct changes *changes, enum kind kind, int slot) {
    contacts->down[slot] = kind == DOWN || kind == MOVE;
    changes->list[changes->count++] = (struct change){kind, slot, contacts->in_slot[slot]};
}

static const struct wire_contact *listed(const struct wire_report *report, uint8_t id) {
    for (int n = 0; n < report->count; n++)
        if (report->contacts[n].id == id) return &report->contacts[n];
    return NULL;
}

// A new id takes a free slot. There is one, since a report lists no more contacts than there are slots.
static int slot_for(const struct contacts *contacts, uint8_t id) {
    int spare = 0;
    for (int slot = WIRE_MAX_CONTACTS - 1; slot >= 0; slot--) {
        if (!contacts->down[slot]) spare = slot;
        else if (contacts->in_slot[slot].id == id) return slot;
    }
    return spare;
}

struct changes contacts_follow(struct contacts *contacts, const struct wire_report *report) {
    struct changes changes = {0};
    for (int slot = 0; slot < WIRE_MAX_CONTACTS; slot++) {
        if (!contacts->down[slot]) continue;
        const struct wire_contact *now = listed(report, contacts->in_slot[slot].id);
        if (!now || now->info & WIRE_CANCELLED) note(contacts, &changes, now ? CANCEL : UP, slot);
    }
    for (int n = 0; n < report->count; n++) {
        const struct wire_contact now = report->contacts[n];
        if (now.info & WIRE_CANCELLED) continue;
        const int slot = slot_for(contacts, now.id);
        const struct wire_contact before = contacts->in_slot[slot];
        contacts->in_slot[slot] = now;
        if (!contacts->down[slot]) note(contacts, &changes, DOWN, slot);
        else if (now.x != before.x || now.y != before.y) note(contacts, &changes, MOVE, slot);
    }
    return changes;
}

struct changes contacts_cancel_all(struct contacts *contacts) {
    struct changes changes = {0};
    for (int slot = 0; slot < WIRE_MAX_CONTACTS; slot++)
        if (contacts->down[slot]) note(contacts, &changes, CANCEL, slot);
    return changes;
}

int contacts_first_slot(const struct contacts *contacts) {
    for (int slot = 0; slot < WIRE_MAX_CONTACTS; slot++)
        if (contacts->down[slot]) return slot;
    return -1;
}
