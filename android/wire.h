// Wire format 1 (docs/wire-format.md). No I/O and no allocation: it also suits a microcontroller.
#ifndef TWINTOUCH_WIRE_H
#define TWINTOUCH_WIRE_H

#include <stdbool.h>
#include <stdint.h>

#define WIRE_MAX_CONTACTS 16
#define WIRE_FULL_SCALE 32767
#define WIRE_CANCELLED 0x80
#define WIRE_SILENCE_MS 250
#define WIRE_LONGEST (5 + 6 * WIRE_MAX_CONTACTS)  // between the zero bytes

struct wire_contact {
    uint16_t x, y;
    uint8_t id, info;
};

struct wire_report {
    uint8_t sequence, count;
    struct wire_contact contacts[WIRE_MAX_CONTACTS];
};

// Start with all zeros.
struct wire_decoder {
    uint8_t packet[WIRE_LONGEST + 1];  // one byte too many is enough to spoil it
    uint8_t length;
    uint32_t damaged;
};

// Takes the next byte of the line. Returns true if it completes a sound report, which is then in `report`.
bool wire_feed(struct wire_decoder *decoder, uint8_t byte, struct wire_report *report);

#endif
