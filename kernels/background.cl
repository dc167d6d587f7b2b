// Learning the background. binarize/background.py decides when, and how fast.

typedef struct {
    shortv step;    // the difference to learn
    shortv held;    // lane masks
    shortv absorb;
} Lesson;

// `holds` is their number, then the five fields of each HOLD (see binarize/contract.py).
// An anchor is what a held pixel should be, less the light around it. It is dropped (NEVER) only once
// the pixel is free and looks right, or a finger that rocks to and fro would pump the background away.
HELPER Lesson lesson_at(int x, int y, shortv difference, shortv background, __global short *anchor,
                        __global const int *holds, int radius) {
    Lesson lesson = {difference, (shortv)0, (shortv)0};
    shortv light = (shortv)0;
    for (int n = 0; n < holds[0]; n++) {
        __global const int *hold = holds + 1 + 5 * n;
        if (y < hold[1] - radius || y > hold[1] + radius) continue;
        const shortv off = LANE + (short)(x - hold[0]), inside = (off >= (short)-radius) & (off <= (short)radius);
        lesson.step = inside ? (shortv)((short)hold[2]) : lesson.step;
        light = inside ? (shortv)((short)hold[3]) : light;
        lesson.held |= inside;
        if (hold[4]) lesson.absorb |= inside;
    }
    const shortv earlier = load(anchor);
    const shortv aim = earlier == (short)NEVER ? background + lesson.step - light : earlier;
    const shortv wrong = larger(difference, -difference) > (short)(holds[0] ? GREY : NEVER);
    const shortv none = (shortv)((short)NEVER), kept = lesson.held ? aim : wrong ? earlier : none;
    save(lesson.absorb ? none : kept, anchor);
    lesson.step = lesson.held ? aim + light - background : difference;
    return lesson;
}

// Neighbours are rewriting the background, so its old value is rebuilt from planes that stand still.
#define OLD(i) (load(smooth + (i)) - load(difference + (i)))

// `state` is the background with 16 more bits, so that slow learning is not rounded away.
// `pace` is the rate, the limit and the height of a bump to heal.
__kernel void blend(LAYOUT, __global const short *smooth, __global const short *difference,
                    __global const short *thresholds, __global const int *pace,
                    __global short *anchors, __global int *state, __global short *background) {
    const int rate = pace[0], limit = pace[1];
    const short heal = pace[2];
    EACH_VECTOR(x, y, 3, ROWS - 3) {
        const int i = y * stride + x;
        const shortv seen = load(smooth + i), change = load(difference + i);
        const Lesson lesson = lesson_at(x, y, change, seen - change, anchors + i, pace + 3, RADIUS);
        const shortv sunk = (change < (short)-heal) & ~lesson.held & (load(thresholds + i) < (short)NEVER);
        intv moved = load(state + i) + within(to(int, lesson.step) * rate, (intv)(-limit), (intv)limit);
        if (some(sunk)) {
            // A bright thing has left if the frame is now level with the surroundings; a shadow is darker.
            // The drop fades in gradually, since a hard edge in the background would look like a finger.
            const shortv beside = smaller(OLD(i - RADIUS), OLD(i + RADIUS));
            const shortv around = smaller(beside, smaller(OLD(i - RADIUS * stride), OLD(i + RADIUS * stride)));
            const shortv drop = -change - heal - (short)2 * larger(around - seen, (shortv)0);
            moved -= to(int, larger(drop, (shortv)0) & sunk) << 16;
        }
        const intv next = to(int, lesson.absorb) ? to(int, seen) << 16 : moved;
        save(next, state + i);
        save(to(short, (next + 32768) >> 16), background + i);
    }
}

#define SAMPLE(n) (ring + (size_t)(n) * ROWS * stride + y * stride + x)

__kernel void fill_ring(LAYOUT, __global const short *background, const int samples, __global short *ring) {
    EACH_VECTOR(x, y, 0, ROWS)
        for (int n = 0; n < samples; n++) save(load(background + y * stride + x), SAMPLE(n));
}

// `pace` starts with the slot.
__kernel void store(LAYOUT, __global const short *difference, __global const short *background,
                    __global const int *pace, __global short *anchors, __global short *ring) {
    EACH_VECTOR(x, y, 0, ROWS) {
        const int i = y * stride + x;
        const shortv known = load(background + i);
        const Lesson lesson = lesson_at(x, y, load(difference + i), known, anchors + i, pace + 3, RADIUS);
        save(known + lesson.step, SAMPLE(pace[0]));
    }
}

// The ring's mean, then Weiszfeld steps towards its geometric median.
// `pace` is the first row, the row after the last, and the number of steps.
__kernel void estimate(LAYOUT, __global const short *ring, const int samples, __global const int *pace,
                       __global int *state, __global short *background) {
    EACH_VECTOR(x, y, pace[0], pace[1]) {
        floatv middle = 0.0f;
        for (int n = 0; n < samples; n++) middle += to(float, load(SAMPLE(n)));
        middle /= (float)samples;
        for (int round = 0; round < pace[2]; round++) {
            floatv sum = 0.0f, weights = 0.0f;
            for (int n = 0; n < samples; n++) {
                const floatv value = to(float, load(SAMPLE(n)));
                const floatv weight = 1.0f / larger(larger(value - middle, middle - value), (floatv)GREY);
                sum += weight * value;
                weights += weight;
            }
            middle = sum / weights;
        }
        const intv rounded = to(int, middle + 0.5f);
        save(rounded << 16, state + y * stride + x);
        save(to(short, rounded), background + y * stride + x);
    }
}
