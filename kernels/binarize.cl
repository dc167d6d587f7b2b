// small picture -> smooth and subtract -> find the peaks -> score each one

#define BLUR(at, step) \
    (ushort)(outer * ((at)[-2 * (step)] + (at)[2 * (step)]) + inner * ((at)[-(step)] + (at)[step]) + \
             (16 - 2 * (outer + inner)) * (at)[0])

HELPER void subtract_blurred(const Camera *c, const int outer, const int inner) {
    EACH_RUN(i, count, 3, ROWS - 3) {
        ushort columns[RUN + LANES];  // four more are needed, but a whole piece takes no longer
        EACH_PIXEL(n, count + LANES) columns[n] = BLUR(c->small + i - 2 + n, c->stride);
        EACH_PIXEL(n, count) {
            const short value = (ushort)(BLUR(columns + 2 + n, 1) + 4) >> 3;
            c->smooth[i + n] = value;
            c->difference[i + n] = value - c->background[i + n];
        }
    }
}

HELPER void subtract(const Camera *c) {
    if (get_global_id(0) == 0) c->found[0] = c->packet[1] = c->packet[2] = 0;
    switch (c->outer_tap) {  // TAPS in binarize/layout.py. As constants, they become shifts of 16-bit lanes
        case 0: subtract_blurred(c, 0, 4); break;
        case 1: subtract_blurred(c, 1, 4); break;
        case 2: subtract_blurred(c, 2, 4); break;
        default: subtract_blurred(c, 3, 3);
    }
}

// The response is no higher than in any one direction, so one direction tells that a place is empty.
HELPER short may_be_lit(const Camera *c, int i) {
    __global const short *at = c->difference + i;
    return (short)(*at - (OPPOSITES(c->reach) >> 1)) > c->thresholds[i];
}

// Of equal neighbours, the first in reading order is the peak. It has no branch, so that a piece is tried at once.
HELPER short is_peak(const Camera *c, int i) {
    const short value = response_at(c, i);
    short stands_out = value > c->thresholds[i];
    UNROLLED for (int n = 0; n < 4; n++) {
        const int step = n ? c->stride + n - 2 : 1;
        stands_out &= (value > response_at(c, i - step)) & (value >= response_at(c, i + step));
    }
    return stands_out;
}

// `found` is the number of peaks, then their offsets in no particular order.
HELPER void find_peaks(const Camera *c) {
    EACH_PIECE(i, MARGIN, MARGIN + c->height) {
        short any_lit = 0, any_peak = 0, peaks[LANES];
        EACH_PIXEL(n, LANES) any_lit |= may_be_lit(c, i + n);
        if (!any_lit) continue;
        EACH_PIXEL(n, LANES) any_peak |= peaks[n] = is_peak(c, i + n);
        for (int n = 0; any_peak && n < LANES; n++) {
            const int slot = peaks[n] ? atomic_inc(c->found) : MAX_PEAKS;
            if (slot < MAX_PEAKS) c->found[1 + slot] = i + n;
        }
    }
}

// For people to look at.
HELPER void draw_mask(const Camera *c) {
    EACH_PIECE(i, MARGIN, MARGIN + c->height)
        EACH_PIXEL(n, LANES) c->mask[i + n] = response_at(c, i + n) > c->thresholds[i + n];
}

// Packs all that the host reads: the number of peaks, the summed sizes of the probes' response and difference,
// three grids of probes, and a candidate for each peak in reading order.
HELPER void gather(const Camera *c, TEAM Workings *workings) {
    const int columns = (c->width + RADIUS - 1) / RADIUS, rows = (c->height + RADIUS - 1) / RADIUS;
    const int count = c->found[0], grid = rows * columns, teams = get_num_groups(0), team = get_group_id(0);
    if (get_global_id(0) == 0) c->packet[0] = count;

    int responses = 0, differences = 0;
    for (int row = teams - 1 - team; row < rows; row += teams)  // the first teams have the candidates to do
        for (int column = MEMBER; column < columns; column += MEMBERS) {
            const int i = (MARGIN + row * RADIUS) * c->stride + MARGIN + column * RADIUS;
            const int response = response_at(c, i), difference = c->difference[i];
            __global short *probe = (__global short *)(c->packet + 3) + row * columns + column;
            probe[0] = response, probe[grid] = difference, probe[2 * grid] = c->background[i];
            responses += size_of(response), differences += size_of(difference);
        }
    if (responses | differences) atomic_add(c->packet + 1, responses), atomic_add(c->packet + 2, differences);

    __global Candidate *table = (__global Candidate *)(c->packet + 3 + (3 * grid + 1) / 2);
    for (int slot = team; slot < (count > MAX_PEAKS ? 0 : count); slot += teams) {
        const int i = c->found[1 + slot];
        int rank = 0;
        for (int other = 0; other < count; other++) rank += c->found[1 + other] < i;
        describe(c, i, workings, table + rank, c->features + rank * (FEATURES + 2));
    }
}
