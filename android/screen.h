// A multi-touch screen made through /dev/uinput.
#ifndef TWINTOUCH_SCREEN_H
#define TWINTOUCH_SCREEN_H

#include "contacts.h"

// Both return -1 on failure, with the cause in errno. Closing the descriptor removes the screen.
int screen_open(void);
int screen_send(int screen, const struct changes *changes, const struct contacts *after);

#endif
