#include "port.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define RATE(baud) {#baud, B##baud}

static const struct {
    const char *baud;
    speed_t speed;
} RATES[] = {
    RATE(9600),   RATE(19200),  RATE(38400),   RATE(57600),   RATE(115200),  RATE(230400),  RATE(460800),
    RATE(500000), RATE(921600), RATE(1000000), RATE(1500000), RATE(2000000), RATE(3000000), RATE(4000000),
};

speed_t port_speed(const char *baud) {
    for (size_t n = 0; n < sizeof RATES / sizeof *RATES; n++)
        if (!strcmp(baud, RATES[n].baud)) return RATES[n].speed;
    return B0;
}

int port_open(const char *path, speed_t speed) {
    struct termios raw = {.c_cflag = CS8 | CREAD | CLOCAL, .c_cc[VMIN] = 1};
    const int port = open(path, O_RDONLY | O_NOCTTY | O_NONBLOCK);
    if (port < 0) return -1;
    // What waits in the port is old, and would be played as clicks.
    if (cfsetspeed(&raw, speed) || tcsetattr(port, TCSANOW, &raw) || tcflush(port, TCIFLUSH)) {
        const int cause = errno;
        close(port);
        errno = cause;
        return -1;
    }
    return port;
}
