// The kernels as plain C, for the processor itself. setup.py compiles it, and binarize/native.py calls it.

#include <float.h>
#include <stdbool.h>
#include <stddef.h>
#include <tgmath.h>

// What they use of OpenCL C, for one work item.
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
#define __global
#define __constant static const
#undef MAXFLOAT
#define MAXFLOAT FLT_MAX
#define get_global_id(axis) 0
#define get_global_size(axis) 1
#define get_group_id(axis) 0
#define get_num_groups(axis) 1
#define atomic_add(at, amount) (*(at) += (amount))
#define atomic_inc(at) (*(at))++

// One build serves every x86-64: the loader picks the clone. ARM's vectors need no choice.
#if defined(__x86_64__) && defined(__GLIBC__) && __GNUC__ >= 12
#define FOR_EACH_PROCESSOR __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define FOR_EACH_PROCESSOR
#endif

#define STAGE(name, work) \
    FOR_EACH_PROCESSOR void run_##name(const Plan *plan, uchar *memory, const float *weights) { \
        const Camera camera = camera_of(*plan, memory, weights), *c = &camera; \
        work; \
    }

#define CPU_SHAPE 1
#define READS_FRAMES 1
#include "common.cl"
#include "camera.cl"
#include "shrink.cl"
#include "rings.cl"
#include "network.cl"
#include "contours.cl"
#include "binarize.cl"
#include "background.cl"
#include "stages.cl"
#include "helpers.c"
#include "recurrence.c"

const int feature_count = FEATURES;
