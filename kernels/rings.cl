// Reading the light around a peak: rings of spokes, laid out on the surface in fingertip widths.

// A team works on one candidate. On a GPU it is a work group; on a CPU it is the one item.
#if CPU_SHAPE
#define TEAM
#define MEMBER 0
#define MEMBERS 1
#define meet()
#define EACH_MEMBER EACH_FLOAT
#else
#define TEAM __local
#define MEMBER (int)get_local_id(0)
#define MEMBERS (int)get_local_size(0)
#define meet() barrier(CLK_LOCAL_MEM_FENCE)
#define EACH_MEMBER(n, count) for (int n = MEMBER; n < (count); n += MEMBERS)
#endif

#define SPOKES 16
#define ARC (CPU_SHAPE ? SPOKES : 1)  // the spokes that a member takes at once
#define EACH_ARC(first) for (int first = MEMBER * ARC; first < READINGS; first += MEMBERS * ARC)
#define EACH_SPOKE(spoke) for (int spoke = 0; spoke < SPOKES; spoke++)
#define OPPOSITE(spoke) ((spoke) ^ SPOKES / 2)
__constant float COSINES[SPOKES] = {
    1, 0.92387953f, 0.70710678f, 0.38268343f, 0, -0.38268343f, -0.70710678f, -0.92387953f,
    -1, -0.92387953f, -0.70710678f, -0.38268343f, 0, 0.38268343f, 0.70710678f, 0.92387953f};
__constant float SINES[SPOKES] = {
    0, 0.38268343f, 0.70710678f, 0.92387953f, 1, 0.92387953f, 0.70710678f, 0.38268343f,
    0, -0.38268343f, -0.70710678f, -0.92387953f, -1, -0.92387953f, -0.70710678f, -0.38268343f};

// The rings that are read: of the difference, of the background, and of the last frame's difference.
// They lie close together across a fingertip's edge, and then reach past a thumb to the finger's first two joints.
enum { LIGHT = 0, SCENERY = 12, BEFORE = 16, READ_RINGS = 19, READINGS = READ_RINGS * SPOKES };
__constant float RADII[READ_RINGS] = {
    0, 0.2f, 0.4f, 0.6f, 0.8f, 1.05f, 1.35f, 1.7f, 2.1f, 2.7f, 3.6f, 4.8f,
    0, 0.4f, 0.8f, 1.35f,
    0, 0.6f, 1.7f};
enum { NEAR_RINGS = 7, FIRST_FINGER_RING = 4, LAST_FINGER_RING = 8, NEAR_ARRIVAL_RING = 3, FAR_ARRIVAL_RING = 7 };

#define SKIRT 0.4f  // of a peak's height: the response below this has no say in its centre
#define MOST_REACH 24  // as in binarize/layout.py

typedef struct { float x, y; } Point;

typedef struct {
    float mass[2 * MOST_REACH + 1], moment[2 * MOST_REACH + 1];  // of each row of the response around the peak
    int columns[READINGS], rows[READINGS];  // where each reading is, in 1/32 pixel
    short around[4][READINGS];              // and the pixels there
    float rings[READ_RINGS][SPOKES];
} Readings;

HELPER Point centroid_of_response(const Camera *c, int i, TEAM Readings *readings) {
    const int reach = c->reach;
    const float skirt = SKIRT * response_at(c, i);
    for (int y = MEMBER - reach; y <= reach; y += MEMBERS) {
        float mass = 0, moment = 0;
        for (int x = -reach; x <= reach; x++) {
            const float above = response_at(c, i + y * c->stride + x) - skirt;
            if (above > 0 && x * x + y * y <= reach * reach) mass += above, moment += above * x;
        }
        readings->mass[reach + y] = mass, readings->moment[reach + y] = moment;
    }
    meet();
    float mass = 0, across = 0, down = 0;
    for (int y = -reach; y <= reach; y++) {
        mass += readings->mass[reach + y];
        across += readings->moment[reach + y], down += readings->mass[reach + y] * y;
    }
    const Point centre = {i % c->stride + across / mass, i / c->stride + down / mass};
    return centre;
}

// Between two values, from a place in 1/32 pixel, times 32.
#define MIXED(a, b, share) (32 * (a) + ((share) & 31) * ((b) - (a)))

HELPER void fetch(const Camera *c, int first_ring, int end_ring, __global const short *plane, TEAM Readings *r) {
    for (int n = first_ring * SPOKES + MEMBER; n < end_ring * SPOKES; n += MEMBERS) {
        const int place = (r->rows[n] >> 5) * c->stride + (r->columns[n] >> 5);
        UNROLLED for (int corner = 0; corner < 4; corner++) {
            const int i = place + corner / 2 * c->stride + corner % 2;
            r->around[corner][n] = first_ring < BEFORE ? plane[i] : plane[i] - c->background[i];
        }
    }
}

// `axes` is a fingertip's width along the surface's x and y.
// Only the fetching cannot be done side by side. A vector that is loaded just after its lanes were stored stalls,
// so each pass goes over all the rings.
HELPER void read_rings(const Camera *c, Point centre, __global const float *axes, TEAM Readings *r) {
    const float last_x = c->stride - 4, last_y = ROWS - 4;  // the rim is unblurred
    EACH_ARC(first) EACH_FLOAT(n, ARC) {
        const float radius = RADII[first / SPOKES];
        const float across = radius * COSINES[first % SPOKES + n], down = radius * SINES[first % SPOKES + n];
        const float x = centre.x + across * axes[0] + down * axes[2], some_x = larger(x, 3.0f);
        const float y = centre.y + across * axes[1] + down * axes[3], some_y = larger(y, 3.0f);
        r->columns[first + n] = 32 * smaller(some_x, last_x) + 0.5f;
        r->rows[first + n] = 32 * smaller(some_y, last_y) + 0.5f;
    }
    meet();
    fetch(c, LIGHT, SCENERY, c->difference, r);
    fetch(c, SCENERY, BEFORE, c->background, r);
    fetch(c, BEFORE, READ_RINGS, c->earlier, r);
    meet();
    EACH_ARC(first) EACH_FLOAT(spoke, ARC) {
        const int n = first + spoke, upper = MIXED(r->around[0][n], r->around[1][n], r->columns[n]);
        const int lower = MIXED(r->around[2][n], r->around[3][n], r->columns[n]);
        r->rings[first / SPOKES][first % SPOKES + spoke] = (MIXED(upper, lower, r->rows[n]) + 512) >> 10;
    }
    meet();
}
