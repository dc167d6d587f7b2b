// One source, for two compilers: OpenCL C 1.2, and plain C by way of native.c.
// So there are no vector types. A loop over lanes is what each compiler turns into its own vector instructions.
//
// Planes are padded pictures whose stride is a multiple of 32 (see binarize/layout.py).
// Work items stride over the pieces of a plane, and the launch picks the shape:
// one item for the whole plane on a CPU, one for each piece on a GPU. The builder defines CPU_SHAPE and READS_FRAMES.

#define GREY 32  // these three are those of binarize/layout.py
#define NEVER 32767
#define MAX_PEAKS 512

#define HELPER static inline __attribute__((always_inline))

#define LANES (CPU_SHAPE ? 32 : 4)  // pixels in a piece
#define RUN (CPU_SHAPE ? 512 : 4)   // and in a run, for work that has a cost at each end

#define PRAGMA(words) _Pragma(#words)
#if !READS_FRAMES  // so it is not known to be a real processor. Oclgrind cannot run what such hints make
#define SIDE_BY_SIDE(lanes)
#define UNROLLED
#elif defined(__clang__)
#define SIDE_BY_SIDE(lanes) \
    PRAGMA(clang loop vectorize(assume_safety) vectorize_width(lanes) interleave_count(1) unroll(disable))
#define UNROLLED PRAGMA(unroll)
#else
#define SIDE_BY_SIDE(lanes) PRAGMA(GCC ivdep) PRAGMA(GCC unroll 1)
#define UNROLLED PRAGMA(GCC unroll 16)
#endif

// No lane may read what another writes.
#define EACH_PIXEL(n, count) SIDE_BY_SIDE(32) for (int n = 0; n < (count); n++)
#define EACH_FLOAT(n, count) SIDE_BY_SIDE(16) for (int n = 0; n < (count); n++)

// `i` is where each begins, in these rows of a plane.
#define EACH_PIECE(i, first_row, end_row) \
    for (int i = (first_row) * c->stride + get_global_id(0) * LANES; i < (end_row) * c->stride; \
         i += get_global_size(0) * LANES)
#define EACH_RUN(i, count, first_row, end_row) \
    for (int i = (first_row) * c->stride + get_global_id(0) * RUN, left, count; \
         left = (end_row) * c->stride - i, count = CPU_SHAPE && left < RUN ? left : RUN, left > 0; \
         i += get_global_size(0) * RUN)

// Not the built-in functions: PoCL leaves those as calls on processors that it does not know exactly.
#define larger(a, b) ((a) > (b) ? (a) : (b))
#define smaller(a, b) ((a) < (b) ? (a) : (b))
#define size_of(value) larger(value, -(value))
