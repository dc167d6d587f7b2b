// Reading the light around a peak. The numbers are those of detect/contours/rings.py.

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
#define ARC (CPU_SHAPE ? SPOKES : 1)  // the spokes that a member reads at once
#define EACH_SPOKE(spoke) for (int spoke = 0; spoke < SPOKES; spoke++)
#define OPPOSITE(spoke) ((spoke) ^ SPOKES / 2)
__constant float COSINES[SPOKES] = {
    1, 0.92387953f, 0.70710678f, 0.38268343f, 0, -0.38268343f, -0.70710678f, -0.92387953f,
    -1, -0.92387953f, -0.70710678f, -0.38268343f, 0, 0.38268343f, 0.70710678f, 0.92387953f};
__constant float SINES[SPOKES] = {
    0, 0.38268343f, 0.70710678f, 0.92387953f, 1, 0.92387953f, 0.70710678f, 0.38268343f,
    0, -0.38268343f, -0.70710678f, -0.92387953f, -1, -0.92387953f, -0.70710678f, -0.38268343f};

// The rings that are read: of the difference, of the background, and of the last frame's difference.
enum { LIGHT = 0, SCENERY = 12, BEFORE = 16, READ_RINGS = 19 };
__constant float RADII[READ_RINGS] = {
    0, 0.2f, 0.4f, 0.6f, 0.8f, 1.05f, 1.35f, 1.7f, 2.1f, 2.7f, 3.6f, 4.8f,
    0, 0.4f, 0.8f, 1.35f,
    0, 0.6f, 1.7f};
enum { NEAR_RINGS = 7, FIRST_FINGER_RING = 4, LAST_FINGER_RING = 8, NEAR_ARRIVAL_RING = 3, FAR_ARRIVAL_RING = 7 };

#define SKIRT 0.4f  // as in detect/contours/features.py
#define MOST_REACH 24  // as in binarize/layout.py

typedef struct { float x, y; } Point;

typedef struct {
    float mass[2 * MOST_REACH + 1], moment[2 * MOST_REACH + 1];  // of each row of the response around the peak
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

// Between four pixels, from a place in 1/32 pixel, times 1024.
#define MIXED(a, b, share) (32 * (a) + ((share) & 31) * ((b) - (a)))
#define BILINEAR(a, b, c, d, column, row) MIXED(MIXED(a, b, column), MIXED(c, d, column), row)

// `axes` is a fingertip's width along the surface's x and y. It rounds to whole numbers, as cv2.remap does.
// Only the reading itself cannot be done side by side, so it has a loop of its own.
HELPER void read_rings(const Camera *c, Point centre, __global const float *axes, TEAM Readings *readings) {
    const float last_x = c->stride - 4, last_y = ROWS - 4;  // the rim is unblurred
    for (int first = MEMBER * ARC; first < READ_RINGS * SPOKES; first += MEMBERS * ARC) {
        const int ring = first / SPOKES, start = first % SPOKES;
        int columns[ARC], rows[ARC], places[ARC], pixels[4][ARC];
        EACH_FLOAT(n, ARC) {
            const float across = RADII[ring] * COSINES[start + n], down = RADII[ring] * SINES[start + n];
            const float x = centre.x + across * axes[0] + down * axes[2], some_x = larger(x, 3.0f);
            const float y = centre.y + across * axes[1] + down * axes[3], some_y = larger(y, 3.0f);
            columns[n] = 32 * smaller(some_x, last_x) + 0.5f, rows[n] = 32 * smaller(some_y, last_y) + 0.5f;
            places[n] = (rows[n] >> 5) * c->stride + (columns[n] >> 5);
        }
        __global const short *plane = ring < SCENERY ? c->difference : ring < BEFORE ? c->background : c->earlier;
        for (int n = 0; n < ARC; n++)
            UNROLLED for (int corner = 0; corner < 4; corner++) {
                const int i = places[n] + corner / 2 * c->stride + corner % 2;
                pixels[corner][n] = ring < BEFORE ? plane[i] : plane[i] - c->background[i];
            }
        EACH_FLOAT(n, ARC) {
            const int level = BILINEAR(pixels[0][n], pixels[1][n], pixels[2][n], pixels[3][n], columns[n], rows[n]);
            readings->rings[ring][start + n] = (level + 512) >> 10;
        }
    }
    meet();
}
