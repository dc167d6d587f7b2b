// From a peak to a scored candidate. No feature depends on which way the hand points.

typedef struct {  // CANDIDATE in data/pictures.py
    float x, y, peak_x, peak_y, stretch_x, stretch_y, behind_x, behind_y;
    float spread, strength, height, rise, log_pressure, shape, fingertip, palm, end;
} Candidate;

#define ALIKE 0.5f  // in contrasts, summed over the finger's rings: spokes that differ by far less show no finger
#define SQUASH 4    // no feature passes this, so that one wild value cannot outvote the rest
// Each row gives its figures. The rows are the fall of the light, the contour, the scenery and the arrival.
enum { CONTOUR_ROW = SCENERY - 1, SCENERY_ROW, ARRIVAL_ROW = SCENERY_ROW + 3, FIGURED_ROWS = ARRIVAL_ROW + 2 };
enum { TURNS = 5, FIGURES = 5 + TURNS, SINGLES = 12, FEATURES = FIGURES * FIGURED_ROWS + SINGLES };
enum { SHAPE, FINGERTIP, PALM, END, LOG_PRESSURE, CENTRING, ALONG };  // OUTPUTS in detect/scorer.py

// What a team shares.
typedef struct {
    Readings readings;
    float rows[FIGURED_ROWS][SPOKES];  // in contrasts, but for the contour
    float finger_light[SPOKES];
    float turned[TURNS][SPOKES];  // the share of each spoke in what lies at each turn from the finger
    float values[2][MOST_UNITS];  // the features, and then each layer of the network in turn
} Workings;

HELPER float contrast_of(TEAM const Readings *readings, float response) {
    float least = MAXFLOAT;
    for (int ring = 1; ring < NEAR_RINGS; ring++)
        for (int spoke = 0; spoke < SPOKES / 2; spoke++) {
            const float pair = readings->rings[ring][spoke] + readings->rings[ring][spoke + SPOKES / 2];
            least = smaller(least, pair);
        }
    const float drop = readings->rings[LIGHT][0] - least / 2;
    return larger(response, drop);
}

HELPER void fill_rows(TEAM Workings *w, float scale) {
    TEAM const float (*rings)[SPOKES] = w->readings.rings;
    EACH_MEMBER(spoke, SPOKES) {
        float contour = 0, inner = 0, finger_light = 0;
        UNROLLED for (int ring = 1; ring < SCENERY; ring++) {
            const float fall = (rings[ring][spoke] - rings[LIGHT][spoke]) * scale, outer = smaller(inner, fall);
            const float inside = (inner + 0.5f) / (inner - outer + 1e-6f), some = larger(inside, 0.0f);
            contour += (RADII[ring] - RADII[ring - 1]) * smaller(some, 1.0f);
            if (FIRST_FINGER_RING <= ring && ring <= LAST_FINGER_RING) finger_light += fall;
            w->rows[ring - 1][spoke] = fall;
            inner = outer;
        }
        w->rows[CONTOUR_ROW][spoke] = contour, w->finger_light[spoke] = finger_light;
        UNROLLED for (int n = 1; n < BEFORE - SCENERY; n++)
            w->rows[SCENERY_ROW + n - 1][spoke] = (rings[SCENERY + n][spoke] - rings[SCENERY][spoke]) * scale;
        w->rows[ARRIVAL_ROW][spoke] = (rings[NEAR_ARRIVAL_RING][spoke] - rings[BEFORE + 1][spoke]) * scale;
        w->rows[ARRIVAL_ROW + 1][spoke] = (rings[FAR_ARRIVAL_RING][spoke] - rings[BEFORE + 2][spoke]) * scale;
    }
    meet();
}

HELPER float share_of(float light, float least) {
    const float above = light - least + ALIKE, square = above * above, fourth = square * square;
    return fourth * fourth;
}

// Returns the way to the rest of the finger. A soft choice, so that no feature jumps.
HELPER Point find_finger(TEAM Workings *w) {
    float least = MAXFLOAT, total = 0, across = 0, down = 0;
    EACH_SPOKE(spoke) least = smaller(least, w->finger_light[spoke]);
    EACH_SPOKE(spoke) {
        const float share = share_of(w->finger_light[spoke], least);
        total += share, across += share * COSINES[spoke], down += share * SINES[spoke];
    }
    for (int n = MEMBER; n < TURNS * SPOKES; n += MEMBERS) {
        const int turn = n / SPOKES, spoke = n % SPOKES;  // each turn is two spokes, to either side
        const float left = w->finger_light[(spoke + 2 * turn) % SPOKES];
        const float right = w->finger_light[(spoke + SPOKES - 2 * turn) % SPOKES];
        w->turned[turn][spoke] = (share_of(left, least) + share_of(right, least)) * (0.5f / total);
    }
    meet();
    const Point behind = {across / total, down / total};
    return behind;
}

HELPER void put_figures(TEAM Workings *w, int row) {
    TEAM const float *values = w->rows[row];
    float sum = 0, least = MAXFLOAT, most = -MAXFLOAT, least_pair = MAXFLOAT, most_pair = -MAXFLOAT;
    for (int spoke = 0; spoke < SPOKES / 2; spoke++) {
        const float one = values[spoke], other = values[spoke + SPOKES / 2], pair = (one + other) / 2;
        const float low = smaller(one, other), high = larger(one, other);
        sum += pair;
        least = smaller(least, low), most = larger(most, high);
        least_pair = smaller(least_pair, pair), most_pair = larger(most_pair, pair);
    }
    const float plain[] = {sum / (SPOKES / 2), least, most, least_pair, most_pair};
    for (int n = 0; n < FIGURES - TURNS; n++) w->values[0][n * FIGURED_ROWS + row] = plain[n];
    for (int turn = 0; turn < TURNS; turn++) {
        float light = 0;
        EACH_SPOKE(spoke) light += values[spoke] * w->turned[turn][spoke];
        w->values[0][(FIGURES - TURNS + turn) * FIGURED_ROWS + row] = light;
    }
}

// The middle and the second moments of the area inside a contour. At 0, `centring` keeps only its symmetric part.
typedef struct { Point middle, stretch; float spread; } Outline;

HELPER Outline outline_of(TEAM const float *whole, float centring) {
    float area = 0, x = 0, y = 0, spread = 0, stretch_x = 0, stretch_y = 0;
    EACH_SPOKE(spoke) {
        const float symmetric = smaller(whole[spoke], whole[OPPOSITE(spoke)]);
        const float radius = symmetric + centring * (whole[spoke] - symmetric);
        const float square = radius * radius, cube = square * radius, fourth = square * square;
        const float cosine = COSINES[spoke], sine = SINES[spoke];
        area += square, x += cube * cosine, y += cube * sine, spread += fourth;
        stretch_x += fourth * (cosine * cosine - sine * sine), stretch_y += fourth * 2 * cosine * sine;
    }
    x /= 1.5f * area, y /= 1.5f * area;
    const Outline outline = {
        {x, y}, {stretch_x / (2 * area) - x * x + y * y, stretch_y / (2 * area) - 2 * x * y},
        spread / (2 * area) - x * x - y * y};
    return outline;
}

HELPER float length_of(Point point) { return sqrt(point.x * point.x + point.y * point.y); }

HELPER void put_singles(const Camera *c, int i, float contrast, Point behind, TEAM Workings *w) {
    __global const float *axes = c->axes + 4 * i;
    const float area = axes[0] * axes[3] - axes[1] * axes[2], finger_px = sqrt(size_of(area));
    const float response = response_at(c, i), height = w->readings.rings[LIGHT][0], grey = c->smooth[i];
    const int x = i % c->stride - MARGIN, y = i / c->stride - MARGIN;
    const float border = smaller(smaller(x, c->width - 1 - x), smaller(y, c->height - 1 - y)) / finger_px;
    const float singles[SINGLES] = {
        response / contrast,                                     // flatness
        length_of(behind),                                       // pointing
        length_of(outline_of(w->rows[CONTOUR_ROW], 1).middle),   // lopsidedness
        (height - w->readings.rings[BEFORE][0]) / contrast,      // rise
        height / contrast,                                       // glow
        log(response / c->thresholds[i]),                        // signal
        log(contrast / (16 * GREY)),
        grey / (255 * GREY),                                     // headroom
        (c->small[i] * GREY - grey) / contrast,                  // grain: whether one pixel made the peak
        log(finger_px / 5),
        c->reach / finger_px,
        smaller(border, 2.0f)};
    for (int n = 0; n < SINGLES; n++) w->values[0][FEATURES - SINGLES + n] = singles[n];
    w->values[0][FEATURES] = 0;  // inputs are taken in pairs
}

// A thumb peaks along its rim, and is the whole of its contour. A tip that is joined to a finger or a neighbour
// is only the part that is symmetric about its peak. `centring` goes from that to all.
HELPER Candidate candidate_of(const Camera *c, int i, Point centre, Point behind, TEAM const Workings *w,
                              TEAM const float *outputs) {
    __global const float *axes = c->axes + 4 * i;
    TEAM const float *contour = w->rows[CONTOUR_ROW];
    const float centring = 1 / (1 + exp(-outputs[CENTRING])), strength = (float)response_at(c, i) / GREY;
    const Outline outline = outline_of(contour, centring);
    const Point lopsided = outline_of(contour, 1).middle, peak = {c->left + centre.x, c->top + centre.y};
    const Point shift = {
        centring * lopsided.x + outputs[ALONG] * behind.x, centring * lopsided.y + outputs[ALONG] * behind.y};
    const float height = w->readings.rings[LIGHT][0], rise = height - w->readings.rings[BEFORE][0];
    const Candidate candidate = {
        peak.x + shift.x * axes[0] + shift.y * axes[2], peak.y + shift.x * axes[1] + shift.y * axes[3],
        peak.x, peak.y, outline.stretch.x, outline.stretch.y, behind.x, behind.y, outline.spread,
        strength, height / GREY, rise / GREY, log(strength) + outputs[LOG_PRESSURE],
        outputs[SHAPE], outputs[FINGERTIP], outputs[PALM], outputs[END]};
    return candidate;
}

// For fitting: the features, and how far the network may move a centre towards the middle of its contour.
HELPER void show_features(TEAM const Workings *w, __global float *shown) {
    const Point lopsided = outline_of(w->rows[CONTOUR_ROW], 1).middle;
    for (int n = 0; n < FEATURES; n++) *shown++ = w->values[0][n];
    shown[0] = lopsided.x, shown[1] = lopsided.y;
}

// The whole team calls it. `i` is the peak's offset in the planes.
HELPER void describe(const Camera *c, int i, TEAM Workings *w, __global Candidate *answer, __global float *shown) {
    const Point centre = centroid_of_response(c, i, &w->readings);
    read_rings(c, centre, c->axes + 4 * i, &w->readings);
    const float contrast = contrast_of(&w->readings, response_at(c, i));
    fill_rows(w, 1 / contrast);
    const Point behind = find_finger(w);
    for (int row = MEMBER; row < FIGURED_ROWS; row += MEMBERS) put_figures(w, row);
    if (MEMBER == MEMBERS - 1) put_singles(c, i, contrast, behind, w);
    meet();
    EACH_MEMBER(n, FEATURES) w->values[0][n] /= 1 + size_of(w->values[0][n]) / SQUASH;
    meet();
    if (MEMBER == 0 && c->explains) show_features(w, shown);
    TEAM const float *outputs = run_network(c->weights, w->values);
    if (MEMBER == 0) *answer = candidate_of(c, i, centre, behind, w, outputs);
    meet();
}
