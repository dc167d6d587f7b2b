// From a peak to a scored candidate. detect/contours/ does the same in numpy, and names each feature.
// A ring is one vector, with a lane for each spoke. The host defines the rings and the network's sizes.

// A team works on one candidate. On a GPU it is a work group; on a CPU it is the one item.
// `units` are some of the network's, side by side.
#if CPU_SHAPE
typedef float16 units;
#define UNIT_LANES 16
#define TEAM __private
#define MEMBER 0
#define MEMBERS 1
#define meet()
#else
typedef float4 units;
#define UNIT_LANES 4
#define TEAM __local
#define MEMBER (int)(get_local_id(1) * get_local_size(0) + get_local_id(0))
#define MEMBERS (int)(get_local_size(0) * get_local_size(1))
#define meet() barrier(CLK_LOCAL_MEM_FENCE)
#endif

typedef struct {  // CANDIDATE in data/pictures.py
    float x, y, peak_x, peak_y, stretch_x, stretch_y;
    float spread, strength, height, rise, log_pressure, shape, fingertip, palm, end;
} Candidate;

__constant float RINGS[] = {RING_RADII};
__constant int BACKGROUND_RINGS[] = {BACKGROUND_RING_LIST}, ARRIVAL_RINGS[] = {ARRIVAL_RING_LIST};
__constant int TURNS[] = {TURN_LIST};
#define COUNT(array) (int)(sizeof(array) / sizeof(array[0]))
#define SCENERY_ROW COUNT(RINGS)
#define ARRIVAL_ROW (SCENERY_ROW + COUNT(BACKGROUND_RINGS))
#define ROWS_OF_FIGURES (ARRIVAL_ROW + COUNT(ARRIVAL_RINGS))

#define size_of(value) larger(value, -(value))
#define add(a, b) ((a) + (b))
#define FOLDS(name, combine) \
    HELPER float name##_of_8(float8 v) { \
        const float4 four = combine(v.lo, v.hi); \
        const float2 two = combine(four.lo, four.hi); \
        return combine(two.x, two.y); \
    } \
    HELPER float name(float16 v) { return name##_of_8(combine(v.lo, v.hi)); }
FOLDS(sum, add) FOLDS(least, smaller) FOLDS(most, larger)

typedef struct {
    float2 centre, last;  // `last` is the farthest place that may be read
    float16 x, y;         // one fingertip's width along each spoke
    int stride;
} Star;

typedef union { int16 all; int each[16]; } Places;
typedef union { short16 all; short each[16]; } Pixels;

// Between four pixels, from a place in 1/32 pixel. It rounds to a whole number, as cv2.remap does.
#define MIXED(a, b, share) (32 * (a) + ((share) & 31) * ((b) - (a)))
#define BILINEAR(a, b, c, d, column, row) ((MIXED(MIXED(a, b, column), MIXED(c, d, column), row) + 512) >> 10)

HELPER float middle_of(__global const short *plane, const Star *star) {
    const int column = (int)(32 * star->centre.x + 0.5f), row = (int)(32 * star->centre.y + 0.5f);
    __global const short *at = plane + (row >> 5) * star->stride + (column >> 5);
    return BILINEAR(at[0], at[1], at[star->stride], at[star->stride + 1], column, row);
}

HELPER float16 ring_of(__global const short *plane, const Star *star, int ring) {
    const float16 x = star->centre.x + RINGS[ring] * star->x, y = star->centre.y + RINGS[ring] * star->y;
    const int16 column = to_16(int, 32 * within(x, (float16)3, (float16)star->last.x) + 0.5f);
    const int16 row = to_16(int, 32 * within(y, (float16)3, (float16)star->last.y) + 0.5f);
    const Places places = {(row >> 5) * star->stride + (column >> 5)};
    Pixels a, b, c, d;
    for (int n = 0; n < 16; n++) {
        __global const short *upper = plane + places.each[n], *lower = upper + star->stride;
        a.each[n] = upper[0], b.each[n] = upper[1], c.each[n] = lower[0], d.each[n] = lower[1];
    }
    const int16 mixed =
        BILINEAR(to_16(int, a.all), to_16(int, b.all), to_16(int, c.all), to_16(int, d.all), column, row);
    return to_16(float, mixed);
}

// The spokes that lie at each of TURNS from the rest of the finger, as weights. Returns the way to it.
HELPER float2 find_finger(TEAM const float16 *rings, float scale, float16 *turned) {
    float16 light = 0;
    for (int n = FIRST_FINGER_RING; n <= LAST_FINGER_RING; n++) light += rings[n] * scale;
    float16 shares = light - least(light) + ALIKE;
    for (int n = 0; n < 3; n++) shares *= shares;
    shares /= sum(shares);
    const union { float16 twice[2]; float each[32]; } round = {{shares, shares}};
    for (int n = 0; n < COUNT(TURNS); n++) {
        union { float16 all; float each[16]; } both;
        for (int spoke = 0; spoke < 16; spoke++)
            both.each[spoke] = round.each[spoke + TURNS[n]] + round.each[spoke + 16 - TURNS[n]];
        turned[n] = both.all * 0.5f;
    }
    return (float2)(sum(shares * COSINES), sum(shares * SINES));
}

HELPER void put_figures(float16 ring, const float16 *turned, TEAM float *at) {
    const float8 pairs = (ring.lo + ring.hi) * 0.5f;
    at[0] = sum_of_8(pairs) / 8;
    at[ROWS_OF_FIGURES] = least(ring);
    at[2 * ROWS_OF_FIGURES] = most(ring);
    at[3 * ROWS_OF_FIGURES] = least_of_8(pairs);
    at[4 * ROWS_OF_FIGURES] = most_of_8(pairs);
    for (int n = 0; n < COUNT(TURNS); n++) at[(5 + n) * ROWS_OF_FIGURES] = sum(ring * turned[n]);
}

HELPER float2 centroid_of_contour(float16 contour) {
    const float16 squares = contour * contour, cubes = squares * contour;
    return (float2)(sum(cubes * COSINES), sum(cubes * SINES)) / (1.5f * sum(squares));
}

HELPER float2 centroid_of_response(__global const short *peak, int stride, int reach) {
    float3 sums = 0;
    for (int y = -reach; y <= reach; y++)
        for (int x = -reach; x <= reach; x++) {
            const float mass = peak[y * stride + x] - SKIRT * *peak;
            if (mass > 0 && x * x + y * y <= reach * reach) sums += mass * (float3)(x, y, 1);
        }
    return sums.xy / sums.z;
}

// One layer of the network. `weights` has a row for each input, then the biases. Returns the next layer's.
HELPER __global const units *layer(TEAM const float *in, int inputs, TEAM units *out, int outputs,
                                    __global const units *weights, float lowest) {
    const int vectors = outputs / UNIT_LANES;
    for (int v = MEMBER; v < vectors; v += MEMBERS) {
        units sums[4] = {weights[inputs * vectors + v], (units)0, (units)0, (units)0};  // none waits for another
        _Pragma("unroll 8") for (int n = 0; n < inputs; n++) sums[n % 4] += in[n] * weights[n * vectors + v];
        const units sum = sums[0] + sums[1] + sums[2] + sums[3];
        out[v] = larger(sum, (units)lowest);
    }
    meet();
    return weights + (inputs + 1) * vectors;
}

#define UNITS(count) union { units all[(count) / UNIT_LANES]; float each[count]; }

// What a team shares. The rings are those of the difference, then the background, then the last frame.
typedef struct {
    float16 rings[ROWS_OF_FIGURES];
    UNITS(FIRST) first;
    UNITS(SECOND) second;
    UNITS(16) outputs;  // OUTPUTS in detect/contours/scorer.py
    float features[FEATURES];
} Workings;

#define PLANES \
    __global const uchar *small, __global const short *difference, __global const short *before, \
    __global const short *background, __global const short *response, __global const short *thresholds
#define SAME_PLANES small, difference, before, background, response, thresholds

HELPER void read_rings(PLANES, const Star *star, TEAM float16 *rings) {
    for (int n = 1 + MEMBER; n < ROWS_OF_FIGURES; n += MEMBERS) {
        __global const short *plane = n < SCENERY_ROW ? difference : n < ARRIVAL_ROW ? background : before;
        int ring = n;
        if (n >= ARRIVAL_ROW) ring = ARRIVAL_RINGS[n - ARRIVAL_ROW];
        else if (n >= SCENERY_ROW) ring = BACKGROUND_RINGS[n - SCENERY_ROW];
        rings[n] = ring_of(plane, star, ring);
    }
    meet();
}

typedef struct {
    float16 contour;
    float2 behind;
    float height, rise;
} Measurements;

// Works out the features too. `i` is the peak's offset in the planes.
HELPER Measurements measure(LAYOUT, PLANES, int i, float4 axes, const Star *star, TEAM Workings *workings) {
    TEAM const float16 *light = workings->rings;
    TEAM float *features = workings->features, *row = features;
    const float height_grey = middle_of(difference, star);
    float contrast = response[i];
    for (int n = 1; n < NEAR_RINGS; n++) {
        const float drop = height_grey - least_of_8(light[n].lo + light[n].hi) / 2;
        contrast = larger(contrast, drop);
    }

    const float scale = 1 / contrast, scenery = middle_of(background, star);
    const float rise = height_grey - middle_of(before, star);
    float16 whole = 0, inner = 0, turned[COUNT(TURNS)];
    const float2 behind = find_finger(light, scale, turned);
    for (int n = 1; n < COUNT(RINGS); n++) {
        const float16 fall = (light[n] - height_grey) * scale, outer = smaller(inner, fall);
        const float16 inside = (inner + 0.5f) / (inner - outer + 1e-6f);
        whole += (RINGS[n] - RINGS[n - 1]) * within(inside, (float16)0, (float16)1);
        inner = outer;
        put_figures(fall, turned, row++);
    }
    put_figures(whole, turned, row++);
    for (int n = 0; n < COUNT(BACKGROUND_RINGS); n++)
        put_figures((light[SCENERY_ROW + n] - scenery) * scale, turned, row++);
    for (int n = 0; n < COUNT(ARRIVAL_RINGS); n++)
        put_figures((light[ARRIVAL_RINGS[n]] - light[ARRIVAL_ROW + n]) * scale, turned, row++);

    const float area = axes.s0 * axes.s3 - axes.s1 * axes.s2, finger_px = sqrt(size_of(area));
    const float grey = difference[i] + background[i];
    const float2 lopsided = centroid_of_contour(whole), inset = (float2)(i % stride, i / stride) - (float)MARGIN;
    const float2 border = smaller(inset, (float2)(width - 1, height - 1) - inset);
    TEAM float *single = features + (5 + COUNT(TURNS)) * ROWS_OF_FIGURES;
    *single++ = response[i] * scale;
    *single++ = sqrt(behind.x * behind.x + behind.y * behind.y);
    *single++ = sqrt(lopsided.x * lopsided.x + lopsided.y * lopsided.y);
    *single++ = rise * scale;
    *single++ = height_grey * scale;
    *single++ = log((float)response[i] / thresholds[i]);
    *single++ = log(contrast / (16 * GREY));
    *single++ = grey / (255 * GREY);
    *single++ = (small[i] * GREY - grey) * scale;
    *single++ = log(finger_px / 5);
    *single++ = reach / finger_px;
    *single = smaller(smaller(border.x, border.y) / finger_px, 2.0f);
    for (int n = 0; n < FEATURES; n++) features[n] /= 1 + size_of(features[n]) / SQUASH;
    const Measurements measured = {whole, behind, height_grey / GREY, rise / GREY};
    return measured;
}

HELPER Candidate candidate_of(const Measurements *measured, TEAM const float *outputs, float2 peak, float4 axes,
                              float strength) {
    const float centring = 1 / (1 + exp(-outputs[5]));
    const float16 whole = measured->contour;
    const float16 symmetric = smaller(whole, (float16)(whole.hi, whole.lo));
    const float16 contour = symmetric + centring * (whole - symmetric), squares = contour * contour;
    const float16 shares = squares * squares / (2 * sum(squares));
    const float2 middle = centroid_of_contour(contour);
    const float2 shift = centring * centroid_of_contour(whole) + outputs[6] * measured->behind;
    const float2 centre = peak + shift.x * axes.lo + shift.y * axes.hi;
    const Candidate candidate = {
        centre.x, centre.y, peak.x, peak.y,
        sum(shares * (COSINES * COSINES - SINES * SINES)) - middle.x * middle.x + middle.y * middle.y,
        2 * (sum(shares * COSINES * SINES) - middle.x * middle.y),
        sum(shares) - middle.x * middle.x - middle.y * middle.y,
        strength, measured->height, measured->rise, log(strength) + outputs[4],
        outputs[0], outputs[1], outputs[2], outputs[3]};
    return candidate;
}

// The whole team calls it, and its first member gets the answer.
// `axes` is a fingertip's width along the surface's x and y.
HELPER void describe(LAYOUT, PLANES, int i, float4 axes, __global const units *weights, TEAM Workings *workings,
                     Candidate *answer) {
    const Star star = {
        (float2)(i % stride, i / stride) + centroid_of_response(response + i, stride, reach),
        (float2)(stride - 4, ROWS - 4),
        axes.s0 * COSINES + axes.s2 * SINES, axes.s1 * COSINES + axes.s3 * SINES, stride};
    read_rings(SAME_PLANES, &star, workings->rings);
    Measurements measured;
    if (MEMBER == 0) measured = measure(SAME_LAYOUT, SAME_PLANES, i, axes, &star, workings);
    meet();
    weights = layer(workings->features, FEATURES, workings->first.all, FIRST, weights, 0);
    weights = layer(workings->first.each, FIRST, workings->second.all, SECOND, weights, 0);
    layer(workings->second.each, SECOND, workings->outputs.all, 16, weights, -MAXFLOAT);
    if (MEMBER == 0)
        *answer = candidate_of(&measured, workings->outputs.each, star.centre, axes, (float)response[i] / GREY);
}
