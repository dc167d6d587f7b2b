// OpenCL C 1.2. binarize/program.py defines LANES (4 on a GPU, 32 on a CPU) and the other constants.
//
// Planes are padded pictures whose stride is a multiple of LANES (see binarize/layout.py).
// Work items stride over the rows and their vectors, so the launch picks the shape:
// one item for the whole picture on a CPU, one for each vector on a GPU.

#define HELPER static inline __attribute__((always_inline))

#define CPU_SHAPE (LANES > 4)

#if CPU_SHAPE
// OpenCL's own vectors end at 16 lanes. Drivers for CPUs are built on clang, whose vectors do not.
#define VECTOR(type) typedef type type##v __attribute__((ext_vector_type(LANES)));
#else
#define VECTOR(type) typedef type##4 type##v;
#endif
VECTOR(char) VECTOR(uchar) VECTOR(short) VECTOR(ushort) VECTOR(int) VECTOR(uint) VECTOR(float)

// LANE counts the lanes. `joined` makes a vector of two halves.
// `later` is the vector that starts n pixels after `a`, given `b`, which starts 4 after it.
// No built-in function may take 16 floats or ints, in either shape: that spoils PoCL's cached program where it
// compiles for AVX2 but links its AVX-512 library, as pip's does on Zen 4.
#if CPU_SHAPE
// PoCL leaves built-in functions as calls on processors that it does not know exactly: four times slower.
#define ACCESS(type) \
    typedef type##v loose_##type __attribute__((aligned(1))); \
    HELPER __attribute__((overloadable)) type##v load(__global const type *at) { \
        return *(__global const loose_##type *)at; \
    } \
    HELPER __attribute__((overloadable)) void save(type##v value, __global type *at) { \
        *(__global loose_##type *)at = value; \
    }
ACCESS(uchar) ACCESS(short) ACCESS(ushort) ACCESS(int) ACCESS(uint)
#define load_own(pointer) (*(const loose_ushort *)(pointer))
#define load_pairs(bytes) load((__global const ushort *)(bytes))
#define load_quads(bytes) load((__global const uint *)(bytes))
#define to(type, value) __builtin_convertvector(value, type##v)
#define to_16(type, value) __builtin_convertvector(value, type##16)
HELPER bool some(shortv mask) {
    const ulong4 words = __builtin_astype(to(char, mask), ulong4);
    return words.x | words.y | words.z | words.w;
}
#define FROM_4(n) (n), (n) + 1, (n) + 2, (n) + 3
#define FROM_28(n) \
    FROM_4(n), FROM_4(n + 4), FROM_4(n + 8), FROM_4(n + 12), FROM_4(n + 16), FROM_4(n + 20), FROM_4(n + 24)
#define LANE (shortv){FROM_4(0), FROM_28(4)}
#define joined(low, high) __builtin_shufflevector(low, high, FROM_4(0), FROM_28(4))
#define later(a, b, n) __builtin_shufflevector(a, b, FROM_4(n), FROM_28(LANES + n))
#else
#define load(pointer) vload4(0, pointer)
#define save(value, pointer) vstore4(value, 0, pointer)
#define load_own load
#define load_pairs(bytes) as_ushort4(vload8(0, bytes))
#define load_quads(bytes) as_uint4(vload16(0, bytes))
#define to(type, value) convert_##type##4(value)
#define to_16(type, value) \
    (type##16)(to(type, (value).lo.lo), to(type, (value).lo.hi), to(type, (value).hi.lo), to(type, (value).hi.hi))
#define some(mask) any(mask)
#define LANE (short4)(0, 1, 2, 3)
#define joined(low, high) (ushort4)(low, high)
#define later(a, b, n) shuffle2(a, b, (ushort4)(n, n + 1, n + 2, n + 3))
#endif

#define larger(a, b) ((a) > (b) ? (a) : (b))
#define smaller(a, b) ((a) < (b) ? (a) : (b))
#define within(value, low, high) smaller(larger(value, low), high)

#define EACH_VECTOR(x, y, first_row, end_row) \
    for (int y = (first_row) + get_global_id(1); y < (end_row); y += get_global_size(1)) \
        for (int x = get_global_id(0) * LANES; x < stride; x += get_global_size(0) * LANES)

// Every kernel starts with these.
#define LAYOUT const int width, const int height, const int stride, const int reach
#define SAME_LAYOUT width, height, stride, reach
#define RADIUS (2 * reach)
#define MARGIN (RADIUS + 3)
#define ROWS (height + 2 * MARGIN)
