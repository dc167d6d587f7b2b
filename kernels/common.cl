// OpenCL C 1.2. binarize/program.py defines LANES (4 or 16) and the other constants.
//
// Planes are padded pictures whose stride is a multiple of LANES (see binarize/layout.py).
// Work items stride over the rows and their vectors, so the launch picks the shape:
// one item for the whole picture on a CPU, one for each vector on a GPU.

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define HELPER static inline __attribute__((always_inline))

typedef JOIN(ushort, LANES) ushortv;
typedef JOIN(short, LANES) shortv;
typedef JOIN(int, LANES) intv;
typedef JOIN(uint, LANES) uintv;
typedef JOIN(float, LANES) floatv;

#if LANES == 16 && defined(__clang__)
// PoCL leaves built-in functions as calls on processors that it does not know exactly: four times slower.
// There, one that takes 16 floats or ints also spoils its cached program, so no kernel calls one.
#define ACCESS(type) \
    typedef type##16 loose_##type __attribute__((aligned(1))); \
    HELPER __attribute__((overloadable)) type##16 load(__global const type *at) { \
        return *(__global const loose_##type *)at; \
    } \
    HELPER __attribute__((overloadable)) void save(type##16 value, __global type *at) { \
        *(__global loose_##type *)at = value; \
    }
ACCESS(uchar) ACCESS(short) ACCESS(ushort) ACCESS(int) ACCESS(uint)
#define load_own(pointer) (*(const loose_ushort *)(pointer))
#define load_pairs(bytes) load((__global const ushort *)(bytes))
#define load_quads(bytes) load((__global const uint *)(bytes))
#define to(type, value) __builtin_convertvector(value, type##16)
#define to_16(type, value) to(type, value)
#define some(mask) (as_ulong2(to(char, mask)).x | as_ulong2(to(char, mask)).y)
#else
#define load(pointer) JOIN(vload, LANES)(0, pointer)
#define load_own load
#define save(value, pointer) JOIN(vstore, LANES)(value, 0, pointer)
#define to(type, value) JOIN(convert_##type, LANES)(value)
#define to_16(type, value) convert_##type##16(value)
#define some(mask) any(mask)
#if LANES == 4
#define load_pairs(bytes) as_ushort4(vload8(0, bytes))
#define load_quads(bytes) as_uint4(vload16(0, bytes))
#else
#define load_pairs(bytes) (ushort16)(as_ushort8(vload16(0, bytes)), as_ushort8(vload16(1, bytes)))
#define QUADS(n, bytes) as_uint4(vload16(n, bytes))
#define load_quads(bytes) (uint16)(QUADS(0, bytes), QUADS(1, bytes), QUADS(2, bytes), QUADS(3, bytes))
#endif
#endif

#define larger(a, b) ((a) > (b) ? (a) : (b))
#define smaller(a, b) ((a) < (b) ? (a) : (b))
#define within(value, low, high) smaller(larger(value, low), high)

#define LANE_4 (short4)(0, 1, 2, 3)
#define LANE_16 (short16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#define LANE JOIN(LANE_, LANES)

#define EACH_VECTOR(x, y, first_row, end_row) \
    for (int y = (first_row) + get_global_id(1); y < (end_row); y += get_global_size(1)) \
        for (int x = get_global_id(0) * LANES; x < stride; x += get_global_size(0) * LANES)

// A team works on one candidate. On a GPU it is a work group; on a CPU it is the one item.
#if LANES == 16
#define TEAM __private
#define MEMBER 0
#define MEMBERS 1
#define meet()
#else
#define TEAM __local
#define MEMBER (int)(get_local_id(1) * get_local_size(0) + get_local_id(0))
#define MEMBERS (int)(get_local_size(0) * get_local_size(1))
#define meet() barrier(CLK_LOCAL_MEM_FENCE)
#endif

// Every kernel starts with these.
#define LAYOUT const int width, const int height, const int stride, const int reach
#define SAME_LAYOUT width, height, stride, reach
#define RADIUS (2 * reach)
#define MARGIN (RADIUS + 3)
#define ROWS (height + 2 * MARGIN)
