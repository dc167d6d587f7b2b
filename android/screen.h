// A multi-touch screen made through /dev/uinput, with what each version of Android needs beside it.
#ifndef TWINTOUCH_SCREEN_H
#define TWINTOUCH_SCREEN_H

#include "contacts.h"

struct screen {
    int sdk;          // Android's API level, or 0 for plain Linux
    int touches, key; // descriptors. Closing one removes its device
    bool touched;
    bool muted[WIRE_MAX_CONTACTS];  // fingers that a remade screen has never heard of
};

// Both return -1 on failure, with the cause in errno.
int screen_open(struct screen *screen, int sdk);
int screen_send(struct screen *screen, const struct changes *changes, const struct contacts *after);

#endif
