// Prints each sound report on standard input, and the changes that it makes; at the end, the damaged count.

#include <stdio.h>

#include "contacts.h"

int main(void) {
    struct wire_decoder decoder = {0};
    struct contacts contacts = {0};
    struct wire_report report;
    for (int byte; (byte = getchar()) != EOF;) {
        if (!wire_feed(&decoder, (uint8_t)byte, &report)) continue;
        printf("[%d, [", report.sequence);
        for (int n = 0; n < report.count; n++) {
            const struct wire_contact each = report.contacts[n];
            printf("%s[%d, %d, %d, %d]", n ? ", " : "", each.id, each.x, each.y, each.info);
        }
        printf("], [");
        const struct changes changes = contacts_follow(&contacts, &report);
        for (int n = 0; n < changes.count; n++)
            printf("%s[%d, %d]", n ? ", " : "", changes.list[n].kind, changes.list[n].contact.id);
        printf("]]\n");
    }
    printf("%u\n", (unsigned)decoder.damaged);
    return 0;
}
