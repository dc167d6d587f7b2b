// frame -> shrink -> smooth and subtract -> respond and threshold -> score each peak

HELPER ushortv shrink_1(__global const uchar *at, int pitch) { return to(ushort, load(at)); }

// Each halving rounds, as cv2.resize does. Neighbouring pixels are added within one wider lane, with no shuffle.
HELPER ushortv shrink_2(__global const uchar *at, int pitch) {
    const ushortv a = load_pairs(at), b = load_pairs(at + pitch);
    return ((a & (ushort)255) + (a >> (ushort)8) + (b & (ushort)255) + (b >> (ushort)8) + (ushort)2) >> (ushort)2;
}

#define BYTES 0x00FF00FFu
HELPER uintv two_halved(__global const uchar *at, int pitch) {
    const uintv a = load_quads(at), b = load_quads(at + pitch);
    return ((a & BYTES) + (a >> 8 & BYTES) + (b & BYTES) + (b >> 8 & BYTES) + 0x00020002u) >> 2 & BYTES;
}

HELPER ushortv shrink_4(__global const uchar *at, int pitch) {
    const uintv sums = two_halved(at, pitch) + two_halved(at + 2 * pitch, pitch);
    return to(ushort, ((sums & 0xFFFFu) + (sums >> 16) + 2u) >> 2);
}

HELPER ushortv shrink_8(__global const uchar *at, int pitch) {
    __global const uchar *next = at + 4 * LANES;
    const ushortv a = shrink_4(at, pitch) + shrink_4(at + 4 * pitch, pitch);
    const ushortv b = shrink_4(next, pitch) + shrink_4(next + 4 * pitch, pitch);
    return (joined(a.even + a.odd, b.even + b.odd) + (ushort)2) >> (ushort)2;
}

// The vector that starts `by` lanes later, if the first and last of its `count` pixels go on for ever.
HELPER ushortv slid(ushortv value, int by, int count) {
    union { ushortv all[3]; ushort each[3 * LANES]; } row;
    row.all[1] = value;
    const ushortv last = row.each[LANES + count - 1];
    row.all[0] = value.s0;
    row.all[1] = LANE < (short)count ? value : last;
    row.all[2] = last;
    return load_own(row.each + LANES + within(by, -LANES, LANES));
}

// Shrinks the frame into its padded plane. Dark fingers are made bright by `invert`.
// The frame's buffer has one vector to spare, for pictures narrower than that.
__kernel void shrink(LAYOUT, __global const uchar *frame, const int pitch, const int factor,
                     const int invert, __global uchar *small, __global int *count, __global int *packet) {
    if (get_global_id(0) == 0 && get_global_id(1) == 0) *count = packet[1] = packet[2] = 0;
    EACH_VECTOR(x, y, 0, ROWS) {
        const int wanted = x - MARGIN, start = within(wanted, 0, larger(width - LANES, 0));
        __global const uchar *at = frame + (within(y - MARGIN, 0, height - 1) * pitch + start) * factor;
        ushortv value;
        switch (factor) {
            case 1: value = shrink_1(at, pitch); break;
            case 2: value = shrink_2(at, pitch); break;
            case 4: value = shrink_4(at, pitch); break;
            default: value = shrink_8(at, pitch);
        }
        if (wanted < 0 || wanted + LANES > width) value = slid(value, wanted - start, smaller(width, LANES));
        save(to(uchar, value ^ (ushort)invert), small + y * stride + x);
    }
}

#define BLUR(a, b, c, d, e) (outer * ((a) + (e)) + inner * ((b) + (d)) + middle * (c))
#define ROW(at, n) to(ushort, load((at) + (n) * stride))
#define BLUR_DOWN(at) BLUR(ROW(at, -2), ROW(at, -1), ROW(at, 0), ROW(at, 1), ROW(at, 2))

__kernel void subtract(LAYOUT, __global const uchar *small, const int outer_tap, const int inner_tap,
                       __global const short *background, __global short *smooth, __global short *before,
                       __global short *difference) {
    const ushort outer = outer_tap, inner = inner_tap, middle = 16 - 2 * (outer_tap + inner_tap);
    EACH_VECTOR(x, y, 3, ROWS - 3) {
        const int i = y * stride + x;
        const ushortv left = BLUR_DOWN(small + i - 2), right = BLUR_DOWN(small + i + 2);
        const ushortv sum = BLUR(left, later(left, right, 1), later(left, right, 2), later(left, right, 3), right);
        const shortv value = to(short, (sum + (ushort)4) >> (ushort)3);
        const shortv usual = load(background + i);
        save(load(smooth + i) - usual, before + i);
        save(value, smooth + i);
        save(value - usual, difference + i);
    }
}

#define OPPOSITES(step) (load(at - (step)) + load(at + (step)))

// The band-pass: how far a pixel stands above its neighbours in its flattest direction.
// Slopes, edges and the ridge of a finger give nothing; its tip does.
HELPER shortv band_pass(__global const short *at, int stride, int reach, int diagonal) {
    const shortv straight = larger(OPPOSITES(reach), OPPOSITES(reach * stride));
    const shortv slanted = larger(OPPOSITES(diagonal * (stride + 1)), OPPOSITES(diagonal * (stride - 1)));
    return load(at) - (larger(straight, slanted) >> (short)1);
}

#define RESPONSE(step) band_pass(difference + i + (step), stride, reach, diagonal)

// `found` is the number of peaks, then their offsets in no particular order.
// Few pixels are lit, so working out their neighbours again costs less than another launch.
__kernel void respond(LAYOUT, __global const short *difference, const int diagonal,
                      __global const short *thresholds, __global short *response, __global int *found) {
    EACH_VECTOR(x, y, MARGIN - reach, MARGIN + height + reach) {
        const int i = y * stride + x;
        const shortv value = RESPONSE(0);
        shortv peak = value > load(thresholds + i);
        save(value, response + i);
        if (!some(peak)) continue;
        for (int n = 0; n < 4; n++) {  // of equal neighbours, the first in reading order is the peak
            const int step = n ? stride + n - 2 : 1;
            peak &= (value > RESPONSE(-step)) & (value >= RESPONSE(step));
        }
        const union { shortv all; short each[LANES]; } lanes = {peak};
        for (int n = 0; n < LANES; n++) {
            if (!lanes.each[n]) continue;
            const int slot = atomic_inc(found);
            if (slot < MAX_PEAKS) found[1 + slot] = i + n;
        }
    }
}

// Packs all that the host reads: the number of peaks, the summed sizes of the probes' response and difference,
// three grids of probes, and a candidate for each peak in reading order.
// `left` and `top` are where the planes begin in the working picture.
__kernel void gather(LAYOUT, PLANES, __global const int *found, const int left, const int top,
                     __global const float4 *axes, __global const units *weights, __global int *packet) {
    const int columns = (width + RADIUS - 1) / RADIUS, rows = (height + RADIUS - 1) / RADIUS;
    const int count = found[0], grid = rows * columns;
    __global short *probes = (__global short *)(packet + 3);
    if (get_global_id(0) == 0 && get_global_id(1) == 0) packet[0] = count;

    int2 sizes = 0;
    for (int row = get_global_id(1); row < rows; row += get_global_size(1))
        for (int column = get_global_id(0); column < columns; column += get_global_size(0)) {
            const int i = (MARGIN + row * RADIUS) * stride + MARGIN + column * RADIUS;
            __global short *probe = probes + row * columns + column;
            probe[0] = response[i];
            probe[grid] = difference[i];
            probe[2 * grid] = background[i];
            sizes += (int2)(abs(response[i]), abs(difference[i]));
        }
    if (sizes.x | sizes.y) {
        atomic_add(packet + 1, sizes.x);
        atomic_add(packet + 2, sizes.y);
    }

    TEAM Workings workings;
    __global Candidate *table = (__global Candidate *)(packet + 3 + (3 * grid + 1) / 2);
    const int teams = get_num_groups(0) * get_num_groups(1), listed = count > MAX_PEAKS ? 0 : count;
    for (int slot = get_group_id(1) * get_num_groups(0) + get_group_id(0); slot < listed; slot += teams) {
        const int i = found[1 + slot];
        Candidate candidate;
        describe(SAME_LAYOUT, SAME_PLANES, i, axes[i], weights, &workings, &candidate);
        if (MEMBER == 0) {
            int rank = 0;
            for (int other = 0; other < count; other++) rank += found[1 + other] < i;
            candidate.x += left, candidate.peak_x += left;
            candidate.y += top, candidate.peak_y += top;
            table[rank] = candidate;
        }
        meet();
    }
}

#if CPU_SHAPE
// All four, for a single work item. On a CPU, waking threads for each costs more than they save,
// and the cameras still run side by side.
__kernel void all_stages(LAYOUT, __global const uchar *frame, const int pitch, const int factor,
                         const int invert, const int outer_tap, const int inner_tap, const int diagonal,
                         __global short *smooth,
                         __global uchar *small, __global short *difference, __global short *before,
                         __global const short *background, __global short *response,
                         __global const short *thresholds, __global int *found, const int left, const int top,
                         __global const float4 *axes, __global const units *weights, __global int *packet) {
    shrink(SAME_LAYOUT, frame, pitch, factor, invert, small, found, packet);
    subtract(SAME_LAYOUT, small, outer_tap, inner_tap, background, smooth, before, difference);
    respond(SAME_LAYOUT, difference, diagonal, thresholds, response, found);
    gather(SAME_LAYOUT, SAME_PLANES, found, left, top, axes, weights, packet);
}
#endif
