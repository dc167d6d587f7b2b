// The receiver: wire format 1 from a serial port in, a multi-touch screen out. See docs/android.md.

#include <errno.h>
#include <getopt.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "contacts.h"
#include "port.h"
#include "screen.h"
#include "sdk.h"

#define say(...) fprintf(stderr, "twintouch-receiver: " __VA_ARGS__)

enum { RETRY_MS = 250, COMPLAIN_MS = 5000, WRONG_INPUT = 2 };

static const char USAGE[] =
    "usage: twintouch-receiver [--baud RATE] [--sdk LEVEL] [--print] TTY\n"
    "  --baud RATE  the sender's baud rate (115200)\n"
    "  --sdk LEVEL  Android's API level, where the receiver may not ask getprop\n"
    "  --print      print the contacts, and make no touch screen\n";

struct options {
    const char *path;
    speed_t speed;
    int sdk;
    bool print;
};

static volatile sig_atomic_t stopping;

static void stop(int signal_number) { stopping = signal_number; }

static long long now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

static void print(const struct changes *changes) {
    static const char *const KINDS[] = {[DOWN] = "down", [MOVE] = "move", [UP] = "up", [CANCEL] = "cancel"};
    for (const struct change *each = changes->list; each < changes->list + changes->count; each++)
        printf("%-6s id %-3d x %-5d y %d\n", KINDS[each->kind], each->contact.id, each->contact.x,
               each->contact.y);
    fflush(stdout);
}

static void deliver(struct screen *screen, struct changes changes, const struct contacts *after) {
    if (!changes.count) return;
    if (!screen) {
        print(&changes);
    } else if (screen_send(screen, &changes, after)) {
        say("Cannot write to /dev/uinput: %s.\n", strerror(errno));
        exit(EXIT_FAILURE);
    }
}

// Returns when the port goes away or a signal comes, with nothing left down.
static void receive(int port, struct screen *screen) {
    struct wire_decoder decoder = {0};
    struct contacts contacts = {0};
    long long heard_at = now_ms();
    bool complained = false;
    while (!stopping) {
        const long long left_ms = heard_at + WIRE_SILENCE_MS - now_ms();
        if (left_ms <= 0) deliver(screen, contacts_cancel_all(&contacts), &contacts);
        if (left_ms < -COMPLAIN_MS && decoder.damaged && !complained) {
            say("Bytes arrive, but no sound report. Check the baud rate and the voltage levels.\n");
            complained = true;
        }
        struct pollfd waiting = {.fd = port, .events = POLLIN};
        if (poll(&waiting, 1, left_ms > 0 ? (int)left_ms : RETRY_MS) <= 0) continue;

        uint8_t bytes[4096];
        const ssize_t length = read(port, bytes, sizeof bytes);
        if (length == 0 || (length < 0 && errno != EAGAIN && errno != EINTR)) break;
        for (ssize_t n = 0; n < length; n++) {
            struct wire_report report;
            if (!wire_feed(&decoder, bytes[n], &report)) continue;
            deliver(screen, contacts_follow(&contacts, &report), &contacts);
            heard_at = now_ms();
            decoder.damaged = 0;
        }
    }
    deliver(screen, contacts_cancel_all(&contacts), &contacts);
}

static int serve(struct options options, struct screen *screen) {
    for (int told = 0; !stopping; poll(NULL, 0, RETRY_MS)) {
        const int port = port_open(options.path, options.speed), cause = port < 0 ? errno : 0;
        if (cause == ENOTTY) {
            say("%s is not a serial port.\n", options.path);
            return WRONG_INPUT;
        }
        if (cause && cause != told)
            say("Cannot open %s: %s. %s\n", options.path, strerror(cause),
                cause == EACCES ? "Run as root, or change the port's permissions." : "Waiting for it.");
        told = cause;
        if (port >= 0) {
            say("Listening on %s.\n", options.path);
            receive(port, screen);
            close(port);
        }
    }
    return EXIT_SUCCESS;
}

static struct options parse(int count, char **words) {
    static const struct option FLAGS[] = {
        {"baud", required_argument, NULL, 'b'}, {"print", no_argument, NULL, 'p'},
        {"sdk", required_argument, NULL, 's'}, {"help", no_argument, NULL, 'h'}, {0}};
    struct options options = {.speed = B115200};
    int flag;
    while ((flag = getopt_long(count, words, "h", FLAGS, NULL)) == 'b' || flag == 'p' || flag == 's') {
        if (flag == 'p') {
            options.print = true;
        } else if (flag == 's') {
            if ((options.sdk = atoi(optarg)) <= 0) {
                say("\"%s\" is not an API level. Use one such as 29, for Android 10.\n", optarg);
                exit(WRONG_INPUT);
            }
        } else if ((options.speed = port_speed(optarg)) == B0) {
            say("%s is not a standard baud rate. Use one such as 9600, 115200 or 921600.\n", optarg);
            exit(WRONG_INPUT);
        }
    }
    if (flag != -1 || optind != count - 1) {
        fputs(USAGE, flag == 'h' ? stdout : stderr);
        exit(flag == 'h' ? EXIT_SUCCESS : WRONG_INPUT);
    }
    options.path = words[optind];
    return options;
}

int main(int count, char **words) {
    const struct options options = parse(count, words);
    struct screen screen;
    if (!options.print && screen_open(&screen, options.sdk ? options.sdk : sdk_ask())) {
        say("Cannot make a touch screen with /dev/uinput: %s. Run as root or from adb shell; "
            "on plain Linux, modprobe uinput.\n", strerror(errno));
        return EXIT_FAILURE;
    }
    const struct sigaction stopper = {.sa_handler = stop};
    sigaction(SIGINT, &stopper, NULL);
    sigaction(SIGTERM, &stopper, NULL);
    sigaction(SIGPIPE, &stopper, NULL);
    return serve(options, options.print ? NULL : &screen);
}
