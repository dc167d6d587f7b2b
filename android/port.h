// A serial port: raw, 8N1, with no flow control.
#ifndef TWINTOUCH_PORT_H
#define TWINTOUCH_PORT_H

#include <termios.h>

// Returns B0 if the text is not a standard baud rate of 9600 or more.
speed_t port_speed(const char *baud);

// Returns a descriptor that never blocks, or -1 with the cause in errno.
int port_open(const char *path, speed_t speed);

#endif
