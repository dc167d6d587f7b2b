#include "wire.h"

enum { VERSION = 1, HEADER_BYTES = 2, CONTACT_BYTES = 6, CRC_BYTES = 2 };

static uint16_t little_endian(const uint8_t *bytes) { return (uint16_t)(bytes[0] | (unsigned)bytes[1] << 8); }

// CRC-16/CCITT-FALSE
static uint16_t crc16(const uint8_t *bytes, int length) {
    uint16_t crc = 0xFFFF;
    for (int n = 0; n < length; n++) {
        crc ^= (uint16_t)((unsigned)bytes[n] << 8);
        for (int bit = 0; bit < 8; bit++) crc = (uint16_t)((unsigned)crc << 1 ^ (crc & 0x8000 ? 0x1021u : 0));
    }
    return crc;
}

// Undoes COBS in place, so that the data starts at packet[1]. A packet is too short to hold a 254-byte run.
static bool restore_zeros(uint8_t *packet, int length) {
    int at = 0;
    while (at < length) {
        const int next = at + packet[at];
        packet[at] = 0;
        at = next;
    }
    return at == length;
}

static bool parse(const uint8_t *data, int length, struct wire_report *report) {
    const int payload = length - CRC_BYTES;
    if (payload % CONTACT_BYTES != HEADER_BYTES) return false;
    if (data[0] != VERSION || little_endian(data + payload) != crc16(data, payload)) return false;

    report->sequence = data[1];
    report->count = 0;
    for (const uint8_t *at = data + HEADER_BYTES; at < data + payload; at += CONTACT_BYTES) {
        const struct wire_contact contact = {
            .id = at[0], .x = little_endian(at + 1), .y = little_endian(at + 3), .info = at[5]};
        if (contact.x > WIRE_FULL_SCALE || contact.y > WIRE_FULL_SCALE) return false;
        for (int n = 0; n < report->count; n++)
            if (report->contacts[n].id == contact.id) return false;
        report->contacts[report->count++] = contact;
    }
    return true;
}

bool wire_feed(struct wire_decoder *decoder, uint8_t byte, struct wire_report *report) {
    const int length = decoder->length;
    if (byte) {
        if (length <= WIRE_LONGEST) decoder->packet[decoder->length++] = byte;
        return false;
    }
    if (!length) return false;
    decoder->length = 0;
    const bool sound = length <= WIRE_LONGEST && restore_zeros(decoder->packet, length) &&
                       parse(decoder->packet + 1, length - 1, report);
    decoder->damaged += !sound;
    return sound;
}
