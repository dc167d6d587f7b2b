// From a frame to its small, padded plane, in one pass.
// It reads the frame where it lies, so it runs only in the host's memory. Other devices are sent the small plane.

#if READS_FRAMES
typedef struct {
    size_t frame;                         // its address
    int pitch, left, top, width, height;  // the window is in small pixels
    int factor, margin, stride, invert;
} Shrinking;

#define STRETCH 64    // small pixels that are made at once
#define ROWS_AHEAD 8  // are fetched meanwhile. The processor would not guess them: each row is a new stream

// Each halving rounds, as cv2.resize does. Neighbours are added within one wider lane, with no shuffle.
typedef ushort __attribute__((aligned(1), may_alias)) Pair;
typedef uint __attribute__((aligned(1), may_alias)) Quad;

HELPER ushort by_2(__global const uchar *at, ptrdiff_t pitch, int n) {
    const ushort a = ((__global const Pair *)at)[n], b = ((__global const Pair *)(at + pitch))[n];
    return (ushort)((a & 255) + (a >> 8) + (b & 255) + (b >> 8) + 2) >> 2;
}

#define BYTES 0x00FF00FFu
HELPER uint two_by_2(__global const uchar *at, ptrdiff_t pitch, int n) {
    const uint a = ((__global const Quad *)at)[n], b = ((__global const Quad *)(at + pitch))[n];
    return ((a & BYTES) + (a >> 8 & BYTES) + (b & BYTES) + (b >> 8 & BYTES) + 0x00020002u) >> 2 & BYTES;
}

HELPER uint by_4(__global const uchar *at, ptrdiff_t pitch, int n) {
    const uint sums = two_by_2(at, pitch, n) + two_by_2(at + 2 * pitch, pitch, n);
    return ((sums & 0xFFFFu) + (sums >> 16) + 2) >> 2;
}

HELPER void shrink_stretch(__global const uchar *at, ptrdiff_t pitch, int factor, __global uchar *out, int count) {
    for (int y = ROWS_AHEAD; y < ROWS_AHEAD + factor; y++)
        for (int byte = 0; byte < STRETCH * factor; byte += 64)
            __builtin_prefetch((const void *)(size_t)(at + y * pitch + byte), 0, 2);
    if (factor == 1) EACH_PIXEL(n, count) out[n] = at[n];
    if (factor == 2) EACH_PIXEL(n, count) out[n] = by_2(at, pitch, n);
    if (factor == 4) EACH_PIXEL(n, count) out[n] = by_4(at, pitch, n);
    if (factor == 8) {
        ushort columns[2 * STRETCH];
        EACH_PIXEL(n, 2 * count) columns[n] = by_4(at, pitch, n) + by_4(at + 4 * pitch, pitch, n);
        EACH_PIXEL(n, count) out[n] = (columns[2 * n] + columns[2 * n + 1] + 2) >> 2;
    }
}

HELPER void shrink_rows(const Shrinking s, __global uchar *small, int first, int end) {
    for (int y = first; y < end; y++) {
        const ptrdiff_t start = ((ptrdiff_t)(s.top + y) * s.pitch + s.left) * s.factor;
        __global const uchar *at = (__global const uchar *)s.frame + start;
        __global uchar *const row = small + (s.margin + y) * s.stride;
        __global uchar *const pixels = row + s.margin;
        if (s.width < STRETCH) shrink_stretch(at, s.pitch, s.factor, pixels, s.width);
        else for (int next = 0; next < s.width; next += STRETCH) {
            const int x = smaller(next, s.width - STRETCH);  // the last overlaps, so that all are whole vectors
            shrink_stretch(at + x * s.factor, s.pitch, s.factor, pixels + x, STRETCH);
        }
        if (s.invert) EACH_PIXEL(n, s.width) pixels[n] = ~pixels[n];
        const uchar leftmost = pixels[0], rightmost = pixels[s.width - 1];
        for (int n = 0; n < s.margin; n++) row[n] = leftmost;
        for (int n = s.margin + s.width; n < s.stride; n++) row[n] = rightmost;
    }
}

HELPER void pad_rows(const Shrinking s, __global uchar *small) {
    __global uchar *const first = small + s.margin * s.stride, *const last = first + (s.height - 1) * s.stride;
    for (int y = 1; y <= s.margin; y++)
        EACH_PIXEL(n, s.stride) first[n - y * s.stride] = first[n], last[n + y * s.stride] = last[n];
}

HELPER void shrink_frame(const Camera *c) {
    const Shrinking s = *(__global const Shrinking *)c->shrinking;
    shrink_rows(s, c->small, 0, s.height);
    pad_rows(s, c->small);
}
#else
#define shrink_frame(c)
#endif
