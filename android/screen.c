#include "screen.h"

#include <fcntl.h>
#include <linux/uinput.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define LAST_TRACKING_ID 0xFFFF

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

int screen_open(void) {
    // The legacy set-up, which old and new kernels both take. Android finds the .idc by this name.
    struct uinput_user_dev device = {.name = "twintouch", .id.bustype = BUS_VIRTUAL};
    const int screen = open("/dev/uinput", O_WRONLY);
    if (screen < 0 || ioctl(screen, UI_SET_PROPBIT, INPUT_PROP_DIRECT) || ioctl(screen, UI_SET_EVBIT, EV_ABS) ||
        ioctl(screen, UI_SET_EVBIT, EV_KEY) || ioctl(screen, UI_SET_KEYBIT, BTN_TOUCH))
        return -1;
    for (size_t n = 0; n < sizeof AXES / sizeof *AXES; n++) {
        device.absmax[AXES[n].code] = AXES[n].maximum;
        if (ioctl(screen, UI_SET_ABSBIT, AXES[n].code)) return -1;
    }
    return write(screen, &device, sizeof device) < 0 || ioctl(screen, UI_DEV_CREATE) ? -1 : screen;
}

static void add(struct batch *batch, uint16_t type, uint16_t code, int value) {
    batch->events[batch->count++] = (struct input_event){.type = type, .code = code, .value = value};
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
        add(batch, EV_ABS, ABS_MT_TRACKING_ID, tracking_id);
        add(batch, EV_ABS, ABS_MT_TOOL_TYPE, MT_TOOL_FINGER);
    }
    add(batch, EV_ABS, ABS_MT_POSITION_X, change->contact.x);
    add(batch, EV_ABS, ABS_MT_POSITION_Y, change->contact.y);
}

// Three frames, of which the kernel drops the empty ones. A cancelled contact becomes a palm before
// it lifts, so that it is no click; and a slot is seen empty before a new finger takes it.
int screen_send(int screen, const struct changes *changes, const struct contacts *after) {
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
    return write(screen, batch.events, batch.count * sizeof *batch.events) < 0 ? -1 : 0;
}
