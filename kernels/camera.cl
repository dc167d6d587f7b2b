// All that a stage is given. binarize/memory.py makes the plan, and says what each part holds.
// The parts lie in one buffer, since each buffer that a kernel takes makes its launch slower.

typedef struct {
    int width, height, stride, reach, diagonal, left, top, outer_tap, samples, explains;
    int shrinking, small, smooth, earlier, difference, background, thresholds, anchors;  // where each part begins
    int state, pace, found, packet, axes, ring, mask, features;
} Plan;

typedef struct {
    int width, height, stride, reach, diagonal, left, top, outer_tap, samples, explains;
    __global uchar *shrinking, *small, *mask;
    __global short *smooth, *earlier, *difference, *background, *thresholds, *anchors, *ring;
    __global int *state, *pace, *found, *packet;
    __global float *features;
    __global const float *axes, *weights;
} Camera;

#define PART(type, name) (__global type *)(memory + p.name)

HELPER Camera camera_of(const Plan p, __global uchar *memory, __global const float *weights) {
    const Camera camera = {
        p.width, p.height, p.stride, p.reach, p.diagonal, p.left, p.top, p.outer_tap, p.samples, p.explains,
        PART(uchar, shrinking), PART(uchar, small), PART(uchar, mask),
        PART(short, smooth), PART(short, earlier), PART(short, difference), PART(short, background),
        PART(short, thresholds), PART(short, anchors), PART(short, ring),
        PART(int, state), PART(int, pace), PART(int, found), PART(int, packet),
        PART(float, features), PART(float, axes), weights};
    return camera;
}

#define RADIUS (2 * c->reach)
#define MARGIN (RADIUS + 3)
#define ROWS (c->height + 2 * MARGIN)

#define OPPOSITES(step) (short)(at[-(step)] + at[step])

// The band-pass: how far a pixel stands above its neighbours in its flattest direction.
// Slopes, edges and the ridge of a finger give nothing; its tip does. Few pixels need it, so it has no plane.
HELPER short response_at(const Camera *c, int i) {
    __global const short *at = c->difference + i;
    const short across = OPPOSITES(c->reach), down = OPPOSITES(c->reach * c->stride);
    const short falling = OPPOSITES(c->diagonal * (c->stride + 1)), rising = OPPOSITES(c->diagonal * (c->stride - 1));
    const short straight = larger(across, down), slanted = larger(falling, rising);
    return *at - (larger(straight, slanted) >> 1);
}
