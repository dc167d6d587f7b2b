// Learning the background. binarize/background.py decides when, and how fast.
// `pace` is three numbers that each stage names, the number of holds, and then the holds.

typedef struct { int x, y, level, light, absorb; } Hold;  // HOLD in binarize/memory.py

// For one run.
typedef struct { short step[RUN], held[RUN], absorb[RUN]; } Lesson;

// An anchor is what a held pixel should be, less the light around it. It is dropped (NEVER) only once
// the pixel is free and looks right, or a finger that rocks to and fro would pump the background away.
HELPER void lesson_at(const Camera *c, int i, int count, Lesson *lesson) {
    __global const Hold *holds = (__global const Hold *)(c->pace + 4);
    const int first_row = i / c->stride, last_row = (i + count - 1) / c->stride;
    short level[RUN], light[RUN];
    EACH_PIXEL(n, count) level[n] = light[n] = lesson->held[n] = lesson->absorb[n] = 0;
    for (int h = 0; h < c->pace[3]; h++) {
        const Hold hold = holds[h];
        for (int y = larger(hold.y - RADIUS, first_row); y <= smaller(hold.y + RADIUS, last_row); y++) {
            const int middle = y * c->stride + hold.x - i, last = smaller(middle + RADIUS, count - 1);
            for (int n = larger(middle - RADIUS, 0); n <= last; n++)
                level[n] = hold.level, light[n] = hold.light, lesson->held[n] = 1, lesson->absorb[n] |= hold.absorb;
        }
    }
    const short right = c->pace[3] ? GREY : NEVER;
    EACH_PIXEL(n, count) {
        const short difference = c->difference[i + n], earlier = c->anchors[i + n];
        const short unlit = c->background[i + n] - light[n], fresh = unlit + level[n];
        const short aim = earlier == NEVER ? fresh : earlier;
        const short wrong = (difference > right) | (difference < -right), free = wrong ? earlier : NEVER;
        const short kept = lesson->held[n] ? aim : free;
        c->anchors[i + n] = lesson->absorb[n] ? NEVER : kept;
        lesson->step[n] = lesson->held[n] ? (short)(aim - unlit) : difference;
    }
}

// Neighbours are rewriting the background, so its old value is rebuilt from planes that stand still.
#define OLD(i) (short)(c->smooth[i] - c->difference[i])

// A bright thing has left if the frame is now level with the surroundings; a shadow is darker.
// The drop fades in gradually, since a hard edge in the background would look like a finger.
HELPER int drop_at(const Camera *c, int i, int heal) {
    const short beside = smaller(OLD(i - RADIUS), OLD(i + RADIUS));
    const short above = smaller(OLD(i - RADIUS * c->stride), OLD(i + RADIUS * c->stride));
    const int shade = smaller(beside, above) - c->smooth[i], drop = -c->difference[i] - heal - 2 * larger(shade, 0);
    return larger(drop, 0);
}

// `state` is the background with 16 more bits, so that slow learning is not rounded away.
HELPER void blend(const Camera *c) {
    const int rate = c->pace[0], limit = c->pace[1];
    const short heal = c->pace[2], sunk = -heal;  // the height of a bump that is dropped at once
    EACH_RUN(i, count, 3, ROWS - 3) {
        Lesson lesson;
        lesson_at(c, i, count, &lesson);
        short any_sunk = 0;
        EACH_PIXEL(n, count) any_sunk |= c->difference[i + n] < sunk;
        if (any_sunk)
            for (int n = 0; n < count; n++)
                if (c->difference[i + n] < sunk && !lesson.held[n] && c->thresholds[i + n] < NEVER) {
                    const int drop = drop_at(c, i + n, heal);
                    c->state[i + n] -= drop * 65536;
                    lesson.step[n] += drop;  // or the step would go on, and dig a hole that looks like a finger
                }
        EACH_PIXEL(n, count) {
            const int step = lesson.step[n] * rate, rise = larger(step, -limit);
            const int moved = c->state[i + n] + smaller(rise, limit), seen = c->smooth[i + n] * 65536;
            const int next = lesson.absorb[n] ? seen : moved;
            c->state[i + n] = next;
            c->background[i + n] = (next + 32768) >> 16;
        }
    }
}

#define SAMPLE(slot) (c->ring + (size_t)(slot) * ROWS * c->stride + i)

HELPER void fill_ring(const Camera *c) {
    EACH_PIECE(i, 0, ROWS)
        for (int slot = 0; slot < c->samples; slot++) EACH_PIXEL(n, LANES) SAMPLE(slot)[n] = c->background[i + n];
}

HELPER void store(const Camera *c) {
    const int slot = c->pace[0];
    EACH_RUN(i, count, 0, ROWS) {
        Lesson lesson;
        lesson_at(c, i, count, &lesson);
        EACH_PIXEL(n, count) SAMPLE(slot)[n] = c->background[i + n] + lesson.step[n];
    }
}

// The ring's mean, then Weiszfeld steps towards its geometric median.
HELPER void estimate(const Camera *c) {
    const int first_row = c->pace[0], end_row = c->pace[1], steps = c->pace[2];
    EACH_PIECE(i, first_row, end_row) {
        float middle[LANES], sum[LANES], weights[LANES];
        EACH_PIXEL(n, LANES) sum[n] = 0;
        for (int slot = 0; slot < c->samples; slot++) EACH_PIXEL(n, LANES) sum[n] += SAMPLE(slot)[n];
        EACH_PIXEL(n, LANES) middle[n] = sum[n] / c->samples;
        for (int step = 0; step < steps; step++) {
            EACH_PIXEL(n, LANES) sum[n] = weights[n] = 0;
            for (int slot = 0; slot < c->samples; slot++) EACH_PIXEL(n, LANES) {
                const float value = SAMPLE(slot)[n], off = size_of(value - middle[n]);
                const float weight = 1 / larger(off, (float)GREY);
                sum[n] += weight * value, weights[n] += weight;
            }
            EACH_PIXEL(n, LANES) middle[n] = sum[n] / weights[n];
        }
        EACH_PIXEL(n, LANES) {
            const int rounded = middle[n] + 0.5f;
            c->state[i + n] = rounded * 65536, c->background[i + n] = rounded;
        }
    }
}
