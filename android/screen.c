#include "screen.h"

#include <fcntl.h>
#include <linux/uinput.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define LAST_TRACKING_ID 0xFFFF
#define FIRST_SDK_WITH_PALMS 30  // Android 11

// Each slot may be cancelled (2), lifted (2) and put down again (5); the rest is pointer and syncs.
struct batch {
    size_t count;
    struct input_event events[9 * WIRE_MAX_CONTACTS + 16];
};

// No pressure is declared: to Android, a pressure of 0 is a hover.
static const struct {
    int code, maximum;
} AXES[] = {
    {ABS_X, WIRE_FULL_SCALE},
    {ABS_Y, WIRE_FULL_SCALE},
    {ABS_MT_POSITION_X, WIRE_FULL_SCALE},
    {ABS_MT_POSITION_Y, WIRE_FULL_SCALE},
    {ABS_MT_SLOT, WIRE_MAX_CONTACTS - 1},
    {ABS_MT_TRACKING_ID, LAST_TRACKING_ID},
    {ABS_MT_TOOL_TYPE, MT_TOOL_PALM},
};

static bool lacks_palms(int sdk) { return sdk && sdk < FIRST_SDK_WITH_PALMS; }

// The kernel releases a device's buttons as it goes, which Android could take for a lift. So a screen
// that cancels by going has none: Android needs no BTN_TOUCH of a multi-touch screen.
static int touches_open(int sdk) {
    // The legacy set-up, which old and new kernels both take. Android finds the .idc by this name.
    struct uinput_user_dev device = {.name = "twintouch", .id.bustype = BUS_VIRTUAL};
    const int screen = open("/dev/uinput", O_WRONLY);
    if (screen < 0 || ioctl(screen, UI_SET_PROPBIT, INPUT_PROP_DIRECT) || ioctl(screen, UI_SET_EVBIT, EV_ABS) ||
        (!lacks_palms(sdk) && (ioctl(screen, UI_SET_EVBIT, EV_KEY) || ioctl(screen, UI_SET_KEYBIT, BTN_TOUCH))))
        return -1;
    for (size_t n = 0; n < sizeof AXES / sizeof *AXES; n++) {
        device.absmax[AXES[n].code] = AXES[n].maximum;
        if (ioctl(screen, UI_SET_ABSBIT, AXES[n].code)) return -1;
    }
    return write(screen, &device, sizeof device) < 0 || ioctl(screen, UI_DEV_CREATE) ? -1 : screen;
}

// A dark display has its touch screen turned off from Android 12, but any version wakes for this key.
// It is a device of its own, so that the screen is not taken for a keyboard.
static int key_open(void) {
    const struct uinput_user_dev device = {.name = "twintouch wake", .id.bustype = BUS_VIRTUAL};
    const int key = open("/dev/uinput", O_WRONLY);
    if (key < 0 || ioctl(key, UI_SET_EVBIT, EV_KEY) || ioctl(key, UI_SET_KEYBIT, KEY_WAKEUP)) return -1;
    return write(key, &device, sizeof device) < 0 || ioctl(key, UI_DEV_CREATE) ? -1 : key;
}

int screen_open(struct screen *screen, int sdk) {
    *screen = (struct screen){.sdk = sdk, .touches = touches_open(sdk)};
    return screen->touches < 0 || (sdk && (screen->key = key_open()) < 0) ? -1 : 0;
}

static void add(struct batch *batch, uint16_t type, uint16_t code, int value) {
    batch->events[batch->count++] = (struct input_event){.type = type, .code = code, .value = value};
}

static int flush(int device, const struct batch *batch) {
    return write(device, batch->events, batch->count * sizeof *batch->events) < 0 ? -1 : 0;
}

static int wake(int key) {
    struct batch batch = {0};
    for (int pressed = 1; pressed >= 0; pressed--) {
        add(&batch, EV_KEY, KEY_WAKEUP, pressed);
        add(&batch, EV_SYN, SYN_REPORT, 0);
    }
    return flush(key, &batch);
}

static void add_end(struct batch *batch, int slot, uint16_t code, int value) {
    add(batch, EV_ABS, ABS_MT_SLOT, slot);
    add(batch, EV_ABS, code, value);
}

static void add_position(struct batch *batch, const struct change *change) {
    static int tracking_id;
    add(batch, EV_ABS, ABS_MT_SLOT, change->slot);
    if (change->kind == DOWN) {
        tracking_id = (tracking_id + 1) & LAST_TRACKING_ID;
        // The tool comes first: libinput drops a touch that begins while its slot still says palm.
        add(batch, EV_ABS, ABS_MT_TOOL_TYPE, MT_TOOL_FINGER);
        add(batch, EV_ABS, ABS_MT_TRACKING_ID, tracking_id);
    }
    add(batch, EV_ABS, ABS_MT_POSITION_X, change->contact.x);
    add(batch, EV_ABS, ABS_MT_POSITION_Y, change->contact.y);
}

// Three frames, of which the kernel drops the empty ones. A cancelled contact becomes a palm before
// it lifts, so that it is no click; and a slot is seen empty before a new finger takes it.
static int touches_send(int touches, const struct changes *changes, const struct contacts *after) {
    struct batch batch = {0};
    const struct change *change, *end = changes->list + changes->count;
    const int pointer = contacts_first_slot(after);

    for (change = changes->list; change < end; change++)
        if (change->kind == CANCEL) add_end(&batch, change->slot, ABS_MT_TOOL_TYPE, MT_TOOL_PALM);
    add(&batch, EV_SYN, SYN_REPORT, 0);

    for (change = changes->list; change < end && (change->kind == UP || change->kind == CANCEL); change++)
        add_end(&batch, change->slot, ABS_MT_TRACKING_ID, -1);
    if (pointer < 0) add(&batch, EV_KEY, BTN_TOUCH, 0);
    add(&batch, EV_SYN, SYN_REPORT, 0);

    for (; change < end; change++) add_position(&batch, change);
    if (pointer >= 0) {
        add(&batch, EV_KEY, BTN_TOUCH, 1);
        add(&batch, EV_ABS, ABS_X, after->in_slot[pointer].x);
        add(&batch, EV_ABS, ABS_Y, after->in_slot[pointer].y);
    }
    add(&batch, EV_SYN, SYN_REPORT, 0);
    return flush(touches, &batch);
}

// Before palms, Android cancels only when a device goes away, and that cancels every finger.
// Those that stay down are left out until they lift, since a second down would end as a click.
static int remake(struct screen *screen, const struct contacts *after) {
    memcpy(screen->muted, after->down, sizeof screen->muted);
    screen->touched = false;
    close(screen->touches);
    return (screen->touches = touches_open(screen->sdk)) < 0 ? -1 : 0;
}

int screen_send(struct screen *screen, const struct changes *changes, const struct contacts *after) {
    struct changes told = {0};
    for (const struct change *each = changes->list; each < changes->list + changes->count; each++) {
        if (each->kind == DOWN) screen->muted[each->slot] = false;
        if (screen->muted[each->slot]) continue;
        if (each->kind == CANCEL && lacks_palms(screen->sdk)) return remake(screen, after);
        told.list[told.count++] = *each;
    }
    struct contacts known = *after;
    for (int slot = 0; slot < WIRE_MAX_CONTACTS; slot++) known.down[slot] &= !screen->muted[slot];
    const bool touched = contacts_first_slot(&known) >= 0;
    if (screen->sdk && touched && !screen->touched && wake(screen->key)) return -1;
    screen->touched = touched;
    return touches_send(screen->touches, &told, &known);
}
