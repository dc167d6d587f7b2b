// OpenCL C 1.2. The host defines LANES, SHRINK, MAX_PEAKS, NEVER and GREY.
//
// Planes are padded pictures whose stride is a multiple of LANES (see binarize/layout.py).
// A work item takes every get_global_size(0)-th vector of one row, so the launch picks the shape:
// a whole row for each item on a CPU, a single vector on a GPU.

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

typedef JOIN(ushort, LANES) ushortv;
typedef JOIN(short, LANES) shortv;
typedef JOIN(int, LANES) intv;
typedef JOIN(float, LANES) floatv;

#define load(pointer) JOIN(vload, LANES)(0, pointer)
#define save(value, pointer) JOIN(vstore, LANES)(value, 0, pointer)
#define to(type, value) JOIN(convert_##type, LANES)(value)

#define EACH_VECTOR(x) for (int x = get_global_id(0) * LANES; x < stride; x += get_global_size(0) * LANES)

// Every kernel starts with these.
#define LAYOUT const int width, const int height, const int stride, const int reach
#define RADIUS (2 * reach)
#define MARGIN (RADIUS + 3)
#define ROWS (height + 2 * MARGIN)

__constant short LANE[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
